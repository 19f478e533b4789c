use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clipslop_testkit::{Server, Wire};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const IDS: [&str; 2] = ["11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"];

pub fn fixture(path: &str) -> String {
    format!("{}/../fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A user with a folder of their own, and no keychain, proxy or program on the `PATH`.
pub struct User {
    folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}\n{}", self.stdout, self.stderr))
    }
}

impl User {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), environment: Vec::new() }
    }

    /// A user whose one provider is this server.
    pub fn of(wire: Wire, server: &Server) -> Self {
        let user = Self::new();
        user.providers(&[served(wire, &server.url())]);
        user
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, inside_home: &str) -> PathBuf {
        self.folder().join(".clipslop").join(inside_home)
    }

    pub fn write(&self, inside_home: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(inside_home).parent().unwrap()).unwrap();
        fs::write(self.path(inside_home), contents).unwrap();
    }

    pub fn read(&self, inside_home: &str) -> String {
        fs::read_to_string(self.path(inside_home)).unwrap()
    }

    /// They are named First and Second.
    pub fn providers(&self, settings: &[String]) {
        let record = |((id, name), settings)| format!("  - id: {id}\n    name: {name}\n    {settings}\n");
        let records: String = IDS.iter().zip(["First", "Second"]).zip(settings).map(record).collect();
        self.write("providers.yaml", format!("providers:\n{records}"));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clipslop"));
        command.args(arguments).current_dir(self.folder()).env_clear();
        command.env("HOME", self.folder()).env("CLIPSLOP_KEYCHAIN", "off").env("PATH", "");
        // No test may reach the real model hub.
        command.env("HF_ENDPOINT", "no-hub").envs(self.environment.clone());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn press(&self, screen: &Value, more: &[&str]) -> Run {
        self.pipe(&[&["press", "-"], more].concat(), screen.to_string())
    }

    /// The lines of the `traces` or `spend` logs.
    pub fn log(&self, name: &str) -> Vec<Value> {
        let files = files_under(&self.path("logs")).into_iter();
        let wanted = files.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(name));
        let text: String = wanted.map(|path| fs::read_to_string(path).unwrap()).collect();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn everything_stored(&self) -> String {
        files_under(self.folder()).into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

pub fn served(wire: Wire, url: &str) -> String {
    format!("type: {}\n    base_url: {url}\n    model: test-model", wire.provider_type())
}

/// It routes silently to `reply.thread`.
pub fn slack() -> Value {
    json!({
        "app": {"name": "Slack", "bundleId": "com.tinyspeck.slackmacgap"},
        "field": {"role": "AXTextArea", "editable": true},
        "surrounding": {"before": "Noor\nCould you read the release notes before lunch?"},
    })
}

/// It has two chips.
pub fn chat() -> Value {
    let mut screen = slack();
    screen["app"] = json!({"bundleId": "org.example.chat"});
    screen
}
