//! Keys reach their server and nothing else. Each test has a keychain account of its own.

use clipslop_core::model::Failure;
use clipslop_runtime::keys::{self, KEYCHAIN_SWITCH, KeyError};
use clipslop_testkit::{ClosedPort, Reply, Server, Wire};
use serde_json::json;

use crate::setup::{Setup, is_child, lock_account, run_in_child, unlock_account, until};

const KEY: &str = "sk-test/0123456789";

fn with_stored_key(setup: Setup, account: &str) -> Setup {
    let setup = setup.with(&format!("api_key_ref: {account}"));
    keys::store(setup.request().provider(), KEY).unwrap();
    setup
}

#[test]
fn a_key_is_stored_trimmed_where_the_original_app_keeps_it() {
    let closed = ClosedPort::reserve();
    let request = Setup::new("anthropic", &closed.url()).with("api_key_ref: round-trip").request();
    let provider = request.provider();
    assert_eq!(keys::find(provider), Ok(None));
    assert_eq!(keys::store(provider, " \n"), Err(KeyError::Blank));
    assert_eq!(keys::store(provider, "sk-one\nsk-two"), Err(KeyError::Unsendable));

    keys::store(provider, &format!("\u{FEFF} {KEY}\r\n")).unwrap();
    let entry = keyring_core::Entry::new("com.mekedron.clipslop", "round-trip").unwrap();
    assert_eq!(entry.get_password().unwrap(), KEY);
    let key = keys::find(provider).unwrap().unwrap();
    assert_eq!((key.reveal(), format!("{key:?}").as_str()), (KEY, "Key(..)"));

    assert_eq!([keys::delete(provider), keys::delete(provider)], [Ok(true), Ok(false)]);
    assert_eq!(keys::find(provider), Ok(None));
}

#[tokio::test]
async fn a_key_goes_in_its_header_and_into_no_message() {
    if !is_child() {
        return run_in_child(&[("WORK_KEY", KEY)]);
    }
    for wire in Wire::ALL {
        let quote = format!("Wrong key {KEY}.");
        let escaped = json!({"problem": quote}).to_string().replace('/', "\\/");
        let replies = [
            Reply::json(401, &json!({"error": {"message": quote}})),
            Reply::status(401).send(escaped),
            Reply::status(400).send(KEY.repeat(99)),
            wire.begin("").send(wire.error(&quote)),
        ];
        for reply in replies {
            let server = Server::start([reply]);
            let message = Setup::of(wire, &server).with("api_key_env: WORK_KEY").failure().await.to_string();
            assert!(message.contains("[key]") && !message.contains("sk-"), "{message}");

            let [call] = server.requests().try_into().unwrap();
            let bearer = format!("Bearer {KEY}");
            let expected = if wire == Wire::Anthropic { (Some(KEY), None) } else { (None, Some(&*bearer)) };
            assert_eq!((call.header("x-api-key"), call.header("authorization")), expected);
        }
    }
}

#[tokio::test]
async fn a_failed_connection_names_only_the_origin() {
    let closed = ClosedPort::reserve();
    let url = closed.url().replace("//", "//ann:secret@") + "/secret/v1?key=secret";
    let message = Setup::new("openAICompatible", &url).failure().await.to_string();
    assert!(message.contains(&closed.url()) && !message.contains("secret"), "{message}");
}

#[tokio::test]
async fn only_the_named_variable_is_read() {
    if !is_child() {
        return run_in_child(&[("WORK_KEY", " sk-work\n"), ("BLANK_KEY", " "), ("OPENAI_API_KEY", "sk-ambient")]);
    }
    let server = Server::start([Wire::OpenAi.answer("Hi")]);
    let setup = || Setup::new("openAI", &server.url());
    for variable in ["BLANK_KEY", "UNSET_KEY"] {
        let failure = with_stored_key(setup(), "unused").with(&format!("api_key_env: {variable}")).failure().await;
        assert_eq!(failure, Failure::MissingKey(format!("the variable `{variable}` is empty or not set")));
    }
    setup().call().await;
    setup().with("api_key_env: WORK_KEY").call().await;
    let [keyless, keyed] = server.requests().try_into().unwrap();
    assert_eq!((keyless.header("authorization"), keyed.header("authorization")), (None, Some("Bearer sk-work")));
}

#[tokio::test]
async fn without_a_keychain_a_keyless_server_works_and_another_says_what_to_do() {
    if !is_child() {
        return run_in_child(&[(KEYCHAIN_SWITCH, "off")]);
    }
    let server = Server::start([Wire::OpenAi.answer("Hi"), Reply::status(401)]);
    let setup = Setup::of(Wire::OpenAi, &server);
    assert_eq!(setup.call().await.failure, None);
    let message = setup.failure().await.to_string();
    assert!(message.starts_with("HTTP 401: Unauthorized (no API key was sent") && message.contains("api_key_env"));
    assert!(matches!(keys::store(setup.request().provider(), KEY), Err(KeyError::NoKeychain(_))));
}

#[tokio::test]
async fn a_blocked_keychain_holds_up_only_a_server_that_asks_for_its_key() {
    let wire = Wire::OpenAi;
    let server = Server::start([wire.answer("Keyless."), Reply::status(401), wire.answer("With a key.")]);
    let setup = with_stored_key(Setup::of(wire, &server), "blocked");
    lock_account("blocked");
    assert_eq!(setup.call().await.text, "Keyless.");

    let (answer, ()) = tokio::join!(setup.call(), async {
        until(|| server.calls().len() == 2).await;
        unlock_account("blocked");
    });
    assert_eq!(answer.text, "With a key.");
    assert_eq!(server.calls()[2].header("authorization"), Some(&*format!("Bearer {KEY}")));
}

/// The one test with the system's own store, which is sent to a session bus that does not exist.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_machine_without_a_session_bus_calls_a_keyless_server() {
    use clipslop_core::provider::{Id, Provider, ProviderKind};

    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        return run_in_child(&[("DBUS_SESSION_BUS_ADDRESS", &format!("unix:path={}/bus", folder.path().display()))]);
    }
    let server = Server::start([Wire::Ollama.answer("Hi")]);
    let provider = Provider { base_url: server.url(), ..Provider::new(Id(Default::default()), ProviderKind::Ollama) };
    assert!(matches!(keys::find(&provider), Err(KeyError::NoKeychain(_))));
    let request = clipslop_core::binding::trial(&provider);
    assert_eq!(crate::setup::models().call(&request, |_| {}, std::future::pending()).await.failure, None);
}
