//! The `clipslop` command. It parses arguments and prints; the core decides.

mod arguments;
mod commands;
mod context;
mod output;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::context::Context;
use crate::output::{Exit, Output};

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            Output { is_json: true }.failure_as_json(error.to_string().trim());
            error.exit()
        }
        Err(error) => error.exit(),
    };
    let output = Output { is_json: arguments.json };
    let exit = run(arguments, output).unwrap_or_else(|error| {
        output.failure(&format!("{error:#}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(arguments: Arguments, output: Output) -> anyhow::Result<Exit> {
    let context = || Context::open(arguments.home.clone(), output);
    match arguments.command {
        Command::Press(press) => commands::press::run(context()?, press),
        Command::DryRun(screen) => commands::inspect::dry_run(context()?, &screen),
        Command::Verify { screen, output } => commands::inspect::verify(context()?, &screen, &output),
        Command::Classify { text } => commands::inspect::classify(output, &text),
        Command::Doctor => commands::doctor::run(context()?),
        Command::Init(answers) => commands::init::run(context()?, answers),
        Command::Provider(command) => commands::provider::run(context()?, command),
    }
}
