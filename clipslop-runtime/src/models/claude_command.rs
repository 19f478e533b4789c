//! The `claude` command as a plain model: no tools, no settings, no files, and nothing kept.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{self, Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::{env, io};

use clipslop_core::model::{Failure, Prompt, Usage};
use clipslop_core::provider::Provider;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::anthropic::Anthropic;
use super::draft::Draft;
use super::framing::{MESSAGE_LIMIT, over_limit};
use super::wire::{presentable, string};

const COMMAND_NAME: &str = "claude";
/// A version that lacks one of these fails. It is never run with fewer.
const ARGUMENTS: [&[&str]; 11] = [
    &["-p"],
    &["--tools", ""],
    &["--strict-mcp-config"],
    &["--safe-mode"],
    &["--restricted"],
    &["--setting-sources", ""],
    &["--disable-slash-commands"],
    &["--no-session-persistence"],
    &["--no-chrome"],
    &["--permission-mode", "dontAsk"],
    &["--output-format", "json"],
];
/// Without the first two, `@~/file` in screen text makes the command upload that file.
const SWITCHES: [&str; 3] = [
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_FILE_MENTIONS",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
];
/// Such variables can choose another server, another payer, or a collector that logs prompts.
const WITHHELD_PREFIXES: [&str; 3] = ["ANTHROPIC_", "CLAUDE", "OTEL_"];
/// It says where the person's sign-in is kept.
const SIGN_IN_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
/// Input that starts with `/` is run as a command, even with slash commands disabled.
const FIRST_LINE: &str = "The request follows.\n\n";

pub async fn run(
    provider: &Provider,
    prompt: &Prompt,
    draft: &mut Draft<'_>,
    usage: &mut Usage,
) -> Result<(), Failure> {
    let executable = find_claude(provider)?;
    let result = match execute(&executable, prompt).await {
        Ok((status, output)) => read_result(status, &output, draft, usage),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(over_limit("its output", MESSAGE_LIMIT.get())),
        Err(error) => Err(Failure::CommandFailed { status: 126, message: format!("it could not be run: {error}") }),
    };
    result.map_err(|failure| presentable(failure, None))
}

/// The executable that `base_url` names or, when that is empty or gone, `claude` on the `PATH`.
pub fn find_claude(provider: &Provider) -> Result<PathBuf, Failure> {
    let given = provider.base_url.trim();
    let named = match given.strip_prefix("~/") {
        Some(inside_home) => dirs::home_dir().map(|home| home.join(inside_home)),
        None => given.contains('/').then(|| path::absolute(given).ok()).flatten(),
    };
    // A relative entry would run whatever the current folder holds under that name.
    let search_path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    named
        .into_iter()
        .chain(on_path.map(|folder| folder.join(COMMAND_NAME)))
        .find(|file| file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0))
        .ok_or_else(|| Failure::CommandNotFound(if given.is_empty() { COMMAND_NAME } else { given }.to_owned()))
}

/// The prompt goes through a file and a pipe, because anyone can list a process's arguments.
async fn execute(executable: &Path, prompt: &Prompt) -> io::Result<(ExitStatus, Vec<u8>)> {
    let private = tempfile::Builder::new().prefix("clipslop-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let (system_file, working_folder) = (private.path().join("system.md"), private.path().join("empty"));
    fs::write(&system_file, &prompt.system)?;
    fs::create_dir(&working_folder)?;
    fs::set_permissions(&working_folder, Permissions::from_mode(0o700))?;

    let mut child = Command::new(executable)
        .args(ARGUMENTS.concat())
        .arg("--system-prompt-file")
        .arg(&system_file)
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| is_inherited(name)))
        .envs(SWITCHES.map(|name| (name, "1")))
        .env("PWD", &working_folder)
        .current_dir(&working_folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // It can echo the prompt, so it is never shown.
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    let group = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)).map(ProcessGroup);
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;

    let feed = async move {
        // A command that stops reading explains itself in its result.
        let _ = stdin.write_all([FIRST_LINE, &prompt.user].concat().as_bytes()).await;
        Ok(())
    };
    let collect = async move {
        let mut output = Vec::new();
        let length = stdout.take(MESSAGE_LIMIT.get() as u64 + 1).read_to_end(&mut output).await?;
        if length > MESSAGE_LIMIT.get() { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(output) }
    };
    let wait = async move {
        let status = child.wait().await;
        // Whatever it left running would hold the pipes open.
        drop(group);
        status
    };
    let ((), output, status) = tokio::try_join!(feed, collect, wait)?;
    Ok((status, output))
}

fn is_inherited(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name == SIGN_IN_VARIABLE || !WITHHELD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Dropping it kills the command and everything that the command started.
struct ProcessGroup(Pid);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // This fails when they have all ended already.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

fn read_result(status: ExitStatus, output: &[u8], draft: &mut Draft<'_>, usage: &mut Usage) -> Result<(), Failure> {
    let result: Value = serde_json::from_slice(output).unwrap_or_default();
    Anthropic::default().count(&result["usage"], usage);
    let stop_reason = string(&result["stop_reason"]);
    let error = || result["result"].as_str().unwrap_or("it gave no result; it may be too old a version").to_owned();
    match result["num_turns"].as_u64() {
        _ if stop_reason == "refusal" => Err(Failure::Refused),
        _ if !status.success() => {
            let status = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default());
            Err(Failure::CommandFailed { status, message: error() })
        }
        _ if result["is_error"] == true => Err(Failure::Reported(error())),
        Some(0) => Err(Failure::Reported(format!("no model was called: {}", error()))),
        Some(1) if result["is_error"] == false => {
            draft.write(string(&result["result"]));
            match stop_reason {
                "end_turn" => Ok(()),
                "" => Err(Failure::Incomplete),
                other => Err(Failure::CutOff(other.to_owned())),
            }
        }
        // After a `max_tokens` stop the command calls again, and prints only the last piece.
        Some(turns @ 2..) => Err(Failure::CutOff(format!("the command printed only the last of {turns} pieces"))),
        _ => Err(Failure::Malformed("the command did not print its JSON result".to_owned())),
    }
}
