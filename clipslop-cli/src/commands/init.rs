//! `init`: the interview that fills in `core/identity.md`.

use std::io::{Write, stderr, stdin};

use anyhow::anyhow;
use clipslop_core::home::Files;
use clipslop_core::pinned::{self, IDENTITY, INTERVIEW};
use clipslop_core::text::printable;
use serde_json::json;

use crate::arguments::Answers;
use crate::context::Context;
use crate::output::{Exit, say};
use crate::terminal;

pub fn run(mut context: Context, given: Answers) -> anyhow::Result<Exit> {
    let mut answers = [given.name, given.nicknames, given.work, given.languages, given.sign_off];
    if answers.iter().all(Option::is_none) && terminal::has_person() && !context.output.is_json {
        interview(identity(context.store.files())?, &mut answers)?;
    }
    let answered: Vec<(&str, &str)> =
        INTERVIEW.iter().zip(&answers).filter_map(|((label, _), answer)| Some((*label, answer.as_deref()?))).collect();
    let path = context.store.root().join(IDENTITY);
    if !answered.is_empty() {
        context.store.edit(|_, files| {
            let fill = |text: String, (label, answer): &(&str, &str)| pinned::with_answer(&text, label, answer);
            anyhow::Ok(vec![(IDENTITY, answered.iter().fold(identity(files)?.to_owned(), fill))])
        })?;
    }
    context.output.result(&json!({"path": path.as_str(), "written": !answered.is_empty()}), || {
        if answered.is_empty() {
            format!("{path} is unchanged. Answer on a terminal, or see `clipslop init --help` for the flags.")
        } else {
            format!("Wrote {path}. To teach ClipSlop your voice, edit writing-style.md beside it.")
        }
    })?;
    Ok(Exit::Done)
}

fn identity(files: &Files) -> anyhow::Result<&str> {
    let file = files.get(IDENTITY).map_or(Ok(""), Result::as_deref);
    file.map_err(|unreadable| anyhow!("{}", unreadable.located(IDENTITY)))
}

fn interview(identity: &str, answers: &mut [Option<String>]) -> anyhow::Result<()> {
    say("Your answers go to the model with every press. Return skips a question.\n");
    for ((label, question), answer) in INTERVIEW.iter().zip(answers) {
        let present = pinned::answer(identity, label).map(|present| format!(" [{present}]")).unwrap_or_default();
        write!(stderr(), "{question}{} ", printable(&present))?;
        let mut line = String::new();
        if stdin().read_line(&mut line)? == 0 {
            break;
        }
        *answer = Some(line).filter(|line| !line.trim().is_empty());
    }
    Ok(())
}
