use std::fs;

use clipslop_core::api::Input;
use clipslop_core::{explain, seeds};

use crate::support::{self, home, plan, problems};

#[test]
fn the_plan_for_every_fixture() {
    let home = home(&[]);
    for folder in ["recordings", "snapshots", "timing"] {
        insta::glob!(support::fixtures().join(folder), "*.json", |path| {
            let input = Input::from_json(&fs::read_to_string(path).unwrap(), &home).unwrap();
            let plan = plan(&home, &input.snapshot);
            let mut facts = explain::facts(&home, &plan);
            facts.iter_mut().for_each(|(_, lines)| lines.retain(|line| !line.contains("no match on")));
            // The stable part is the seeded cards' text, which one snapshot below shows in place.
            let prompt = plan.brief.as_ref().map(|brief| &brief.assembled.prompt);
            let rest = prompt.map(|prompt| &prompt.user[prompt.stable_len..]).unwrap_or_default();
            let refusal = support::refusal(&plan).map(ToString::to_string).unwrap_or_default();
            insta::assert_snapshot!("plan", format!("{}\n\n{refusal}{rest}", explain::as_text(&facts)));
        });
    }
}

#[test]
fn a_whole_prompt() {
    let identity = ("core/identity.md", "- Name: Sam Rivera\n- Also appears as: sam");
    let plan = plan(&home(&[identity]), &support::screen(serde_json::json!({})));
    let prompt = plan.brief.unwrap().assembled.prompt;
    insta::assert_snapshot!(format!("{}\n\n{}", prompt.system, prompt.user));
}

#[test]
fn the_seeds_load_without_a_problem_and_state_the_defaults() {
    let home = home(&[]);
    assert_eq!(problems(&home), [""; 0]);
    assert_eq!((seeds::CARDS.len(), home.catalog.workflows().len()), (12, 11));
    assert_eq!(home.config, Default::default());
    assert_eq!(home.pinned, Default::default());
    assert!(home.constraints.rules().is_empty());
}

#[test]
fn the_seeded_config_and_the_manual_name_every_key_with_its_range() {
    let manual = fs::read_to_string(support::fixtures().join("../docs/configuration.md")).unwrap();
    let seed = seeds::FILES[0].1;
    for key in clipslop_core::config::NUMBER_KEYS {
        let (least, most) = (key.range.start(), key.range.end());
        assert!(seed.contains(&format!("\n{}: {}", key.name, key.default)), "{}", key.name);
        assert!(most == &1 || seed.contains(&format!("{least}-{most}")), "{}", key.name);
        assert!(manual.contains(&format!("| `{}` | {} | {least}–{most} |", key.name, key.default)), "{}", key.name);
    }
}

#[test]
fn every_seed_is_also_plain_yaml() {
    for (path, text) in seeds::CARDS.iter().chain(&seeds::FILES[..1]) {
        let settings = text.split("---\n").nth(1).unwrap();
        assert!(serde_yaml::from_str::<serde_yaml::Mapping>(settings).is_ok(), "{path}");
    }
}
