//! Requests made the way a press makes them, and a process that cannot reach the system keychain.

use std::any::Any;
use std::collections::HashMap;
use std::future::pending;
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex, Once};
use std::time::{Duration, Instant};
use std::{env, thread};

use clipslop_core::binding::{self, Availability};
use clipslop_core::home::Home;
use clipslop_core::model::{Answer, Failure, ModelRequest, Prompt, Role, Usage};
use clipslop_runtime::models::Models;
use clipslop_testkit::{INPUT_TOKENS, OUTPUT_TOKENS, Reply, Server, Wire};
use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, mock};
use serde_json::json;

pub const SYSTEM: &str = "Write as the user.";
pub const STABLE: &str = "About me: Ann.\n\n";
pub const SCREEN: &str = "Screen: the launch slips to March.";
pub const USAGE: Usage = Usage { input_tokens: Some(INPUT_TOKENS), output_tokens: Some(OUTPUT_TOKENS) };
const CHILD_MARK: &str = "CLIPSLOP_TEST_CHILD";

#[derive(Default)]
pub struct Setup {
    records: Vec<String>,
    fallbacks: Vec<String>,
    role_lines: String,
    no_cloud: bool,
    prompt: Option<Prompt>,
}

impl Setup {
    pub fn of(wire: Wire, server: &Server) -> Self {
        Self::new(wire.provider_type(), &server.url())
    }

    pub fn new(kind: &str, base_url: &str) -> Self {
        Self::default().also(kind, base_url)
    }

    /// Adds a provider that the role does not name. Providers are called `p0`, `p1` and so on.
    pub fn also(mut self, kind: &str, base_url: &str) -> Self {
        let (id, number) = (id(self.records.len()), self.records.len());
        let model = if kind == "cliTool" { "claude" } else { "writer" };
        self.records.push(format!("  - id: {id}\n    type: {kind}\n"));
        self.with(&format!("name: p{number}"))
            .with(&format!("base_url: \"{base_url}\""))
            .with(&format!("model: {model}"))
    }

    pub fn fallback(mut self, kind: &str, base_url: &str) -> Self {
        self.fallbacks.push(id(self.records.len()));
        self.also(kind, base_url)
    }

    /// Adds a line to the latest provider.
    pub fn with(mut self, line: &str) -> Self {
        self.records.last_mut().unwrap().push_str(&format!("    {line}\n"));
        self
    }

    pub fn timeout_seconds(self, seconds: u32) -> Self {
        Self { role_lines: format!("    timeout_seconds: {seconds}\n"), ..self }
    }

    pub fn no_cloud(self) -> Self {
        Self { no_cloud: true, ..self }
    }

    pub fn prompt(self, user: &str, stable_len: usize) -> Self {
        Self { prompt: Some(Prompt { system: SYSTEM.to_owned(), user: user.to_owned(), stable_len }), ..self }
    }

    pub fn request(&self) -> ModelRequest {
        use_keychain_in_memory();
        let providers = format!("---\nproviders:\n{}---\n", self.records.concat());
        let (first, fallbacks, lines) = (id(0), self.fallbacks.join(", "), &self.role_lines);
        let role = format!("  - role: generation.magic\n    provider: {first}\n    fallbacks: [{fallbacks}]\n{lines}");
        let roles = format!("---\nroles:\n{role}---\n");
        let config = "---\nno_cloud: [bank.example]\n---\n".to_owned();
        let home = Home::from_files([("providers.yaml", providers), ("roles.yaml", roles), ("config.yaml", config)]);
        let url = if self.no_cloud { "https://bank.example/" } else { "https://chat.example/" };
        let snapshot = serde_json::from_value(json!({"url": url})).unwrap();
        let usual = Prompt { system: SYSTEM.to_owned(), user: [STABLE, SCREEN].concat(), stable_len: STABLE.len() };
        let cleared = binding::clear(&home, Role::Generation, &snapshot, &Availability::default()).unwrap();
        let request = cleared.request(self.prompt.clone().unwrap_or(usual), None, 600);
        assert_eq!(request.must_stay_local(), self.no_cloud);
        request
    }

    pub async fn call(&self) -> Answer {
        let mut streamed = String::new();
        let answer = models().call(&self.request(), |piece| streamed.push_str(piece), pending()).await;
        assert_eq!(streamed, answer.text);
        answer
    }

    pub async fn failure(&self) -> Failure {
        self.call().await.failure.expect("the call should fail")
    }

    /// Stops the clock at the first text, so that it jumps to the next time limit as soon as the call has to wait.
    pub async fn call_and_skip_waits(&self) -> Answer {
        let pause = Once::new();
        let answer = models().call(&self.request(), |_| pause.call_once(tokio::time::pause), pending()).await;
        tokio::time::resume();
        answer
    }
}

fn id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{:012}", number + 1)
}

pub fn models() -> Models {
    Models::new("/nonexistent".into())
}

pub async fn answer_to(wire: Wire, reply: Reply) -> Answer {
    Setup::of(wire, &Server::start([reply])).call().await
}

/// Keeps the runtime busy meanwhile, so a stopped clock stays where it is.
pub async fn until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "the awaited event never came");
        tokio::task::yield_now().await;
        thread::yield_now();
    }
}

/// Threads share their environment, so a test that needs its own runs again in a child process.
pub fn is_child() -> bool {
    env::var_os(CHILD_MARK).is_some()
}

/// The child has only these variables, and so no `PATH` on which a real `claude` could be found.
pub fn run_in_child(variables: &[(&str, &str)]) {
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env_clear()
        .env(CHILD_MARK, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

fn use_keychain_in_memory() {
    // This child is to see a machine with no keychain.
    if is_child() && env::var_os(clipslop_runtime::keys::KEYCHAIN_SWITCH).is_some() {
        return;
    }
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| keyring_core::set_default_store(Arc::new(Keychain(mock::Store::new().unwrap()))));
}

static LOCKED_ACCOUNTS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static UNLOCKED: Condvar = Condvar::new();

/// From now on the keychain blocks on this account, as it does while it shows a dialog.
pub fn lock_account(account: &str) {
    LOCKED_ACCOUNTS.lock().unwrap().push(account.to_owned());
}

pub fn unlock_account(account: &str) {
    LOCKED_ACCOUNTS.lock().unwrap().retain(|locked| locked != account);
    UNLOCKED.notify_all();
}

struct Keychain(Arc<mock::Store>);

impl CredentialStoreApi for Keychain {
    fn vendor(&self) -> String {
        self.0.vendor()
    }

    fn id(&self) -> String {
        self.0.id()
    }

    fn build(&self, service: &str, account: &str, _: Option<&HashMap<&str, &str>>) -> keyring_core::Result<Entry> {
        drop(UNLOCKED.wait_while(LOCKED_ACCOUNTS.lock().unwrap(), |locked| locked.iter().any(|name| name == account)));
        self.0.build(service, account, None)
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}
