//! Every panel that a person can meet, in words.

use std::fmt::Write;

use clipslop_core::model::Failure;
use clipslop_core::press::{Action, Event, Input, Panel};
use clipslop_testkit::desktop::{App, OTHER_FIELD};

use crate::rig::*;

fn draw(rig: &Rig) -> String {
    let lines: Vec<String> = match rig.press.view().panel {
        Panel::Hidden => vec!["hidden".to_owned()],
        Panel::Chips(panel) => {
            let chips = panel.chips.iter().enumerate().map(|(index, chip)| format!("{} {}", index + 1, chip.summary));
            let progress = panel.planner.map(|progress| format!("{} ({} ms)", progress.label, progress.milliseconds));
            let rest = [format!("<{}>", panel.hint_placeholder), progress.unwrap_or(panel.footer)];
            chips.chain(panel.notes).chain(rest).collect()
        }
        Panel::Toast(toast) => {
            let buttons: Vec<_> = toast.buttons.iter().map(|button| format!("[{}]", button.label)).collect();
            [format!("{:?}: {}", toast.mood, toast.title), toast.text]
                .into_iter()
                .chain(toast.warnings.iter().map(|warning| format!("! {}", warning.message)))
                .chain(toast.notes)
                .chain(toast.refine_placeholder.map(|placeholder| format!("<{placeholder}>")))
                .chain([buttons.join(" ")])
                .collect()
        }
    };
    lines.iter().filter(|line| !line.is_empty()).map(|line| format!("  {line}\n")).collect()
}

#[test]
fn panels() {
    let mut page = String::new();
    let mut show = |name: &str, rig: &Rig| writeln!(page, "{name}\n{}", draw(rig)).unwrap();

    let mut rig = Rig::new(messenger());
    rig.hotkey();
    show("chips, with the planner", &rig);
    rig.wait(900);
    show("chips", &rig);
    rig.input(Input::PickChip(0));
    rig.handle(Event::Streamed(rig.calls[1].0, "Yes, see".to_owned()));
    show("writing", &rig);
    rig.handle(rig.answer_to(1, REPLY, None));
    show("pasting", &rig);
    rig.run_jobs();
    show("pasted", &rig);
    rig.handle(Event::Input(Input::Act(Action::Regenerate)));
    show("undoing", &rig);
    rig.run_jobs();
    rig.answer(BAD_REPLY);
    show("held", &rig);
    rig.input(Input::HoldBegan);
    rig.wait(600);
    show("held long enough", &rig);
    rig.act(Action::Regenerate);
    rig.handle(rig.answer_to(3, "", Some(Failure::Http { status: 529, message: "overloaded".to_owned() })));
    show("failed", &rig);
    rig.input(Input::Recall(1));
    show("recalled", &rig);

    let mut rig = Rig::new(App::native(SLACK));
    rig.hotkey();
    show("blind", &rig);

    let mut rig = Rig::generating(selecting());
    rig.world().app().set_focus(OTHER_FIELD);
    rig.answer(REPLY);
    show("not pasted", &rig);

    let mut rig = Rig::answered(selecting(), REPLY);
    rig.world().app().type_text("!");
    rig.act(Action::Undo);
    show("not undone", &rig);

    let mut app = selecting();
    app.habits.paste_delay = None;
    show("unconfirmed", &Rig::answered(app.clone(), REPLY));
    app.field().editable = Some(false);
    show("not editable", &Rig::answered(app, REPLY));
    show("terminal", &Rig::answered(App::native("com.apple.Terminal"), "cd\nls"));

    let mut rig = Rig::configured(slack(), "no_cloud: [slack]");
    rig.hotkey();
    rig.answer(REPLY);
    show("no_cloud", &rig);
    rig.world().app().hung_until = ms(60_000);
    rig.hotkey();
    show("hung app", &rig);
    rig.world().is_permitted = false;
    rig.hotkey();
    show("no permission", &rig);
    insta::assert_snapshot!(page);
}
