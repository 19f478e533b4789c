//! `dry-run`, `verify` and `classify`: single stages of a press, with no model.

use anyhow::bail;
use camino::Utf8Path;
use clipslop_core::api::{ClassReport, PlanReport, ReviewReport, Status};
use clipslop_core::pipeline::{self, Next, Plan};
use clipslop_core::text::normalize_lines;
use clipslop_core::{classifier, explain};
use serde_json::json;

use crate::arguments::Screen;
use crate::context::{Context, read_screen, read_text};
use crate::output::{Exit, Output, say, say_notes};

pub fn dry_run(mut context: Context, screen: &Screen) -> anyhow::Result<Exit> {
    let (plan, ax_calls) = plan(&mut context, screen)?;
    let report = PlanReport::of(&plan, ax_calls);
    context.output.result(&report, || {
        let mut facts = explain::facts(&context.store.home(), &plan);
        facts.extend(ax_calls.map(|calls| ("Reading", vec![format!("{calls} accessibility round trips")])));
        let prompt = plan.brief.as_ref().map(|brief| &brief.assembled.prompt);
        let parts = prompt
            .map(|it| format!("\n\n──── system prompt ────\n{}\n\n──── user prompt ────\n{}", it.system, it.user));
        explain::as_text(&facts) + &parts.unwrap_or_default()
    })?;
    report.message.inspect(|message| say(&format!("clipslop: {message}")));
    Ok(if report.outcome == Status::Chips { Exit::Done } else { report.outcome.into() })
}

pub fn verify(mut context: Context, screen: &Screen, text_file: &Utf8Path) -> anyhow::Result<Exit> {
    if screen.input == "-" && text_file == "-" {
        bail!("only one of INPUT and --output can be standard input");
    }
    let (plan, _) = plan(&mut context, screen)?;
    // No model is called, so a refusal of the provider does not matter here.
    let (status, message) = match (&plan.brief, &plan.next) {
        (None, Next::Refuse(refusal)) => (Status::of_refusal(refusal), refusal.to_string()),
        (None, _) => (Status::Error, "there is no workflow to check against".to_owned()),
        (Some(brief), _) => {
            let text = read_text(text_file)?;
            match pipeline::review(&context.store.home(), &plan.situation, brief, &normalize_lines(&text)) {
                Ok(review) => {
                    let (status, report) = (Status::of_review(&review), ReviewReport::from(review));
                    context.output.draft(&report, &report.text, &report.warnings)?;
                    return Ok(status.into());
                }
                Err(unusable) => (Status::Error, format!("{text_file}: {unusable}")),
            }
        }
    };
    say(&format!("clipslop: {message}"));
    let report = json!({"outcome": status, "message": message, "passed": false, "text": null, "warnings": []});
    context.output.result(&report, String::new)?;
    Ok(status.into())
}

pub fn classify(output: Output, text: &str) -> anyhow::Result<Exit> {
    let text = if text == "-" { read_text("-".into())? } else { text.to_owned() };
    let report = ClassReport::of(&classifier::classify(&normalize_lines(&text)));
    output.result(&report, || match report.rival {
        Some(rival) => format!("{} (tie with {rival})", report.class),
        None => report.class.to_string(),
    })?;
    Ok(Exit::Done)
}

fn plan(context: &mut Context, screen: &Screen) -> anyhow::Result<(Plan, Option<usize>)> {
    let home = context.store.home();
    let input = read_screen(&screen.input, &home)?;
    let availability = context.models.availability(screen.model.clone());
    let plan = pipeline::plan(&home, &input.snapshot, &screen.choice(), &availability);
    say_notes(&plan.notes);
    Ok((plan, input.ax_calls))
}
