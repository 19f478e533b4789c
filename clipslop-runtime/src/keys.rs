//! API keys, from the variable that a provider names or from the system keychain. They reach no file and no log.

use std::{env, fmt, thread};

use clipslop_core::provider::Provider;
use keyring_core::Entry;
use tokio::sync::oneshot;

/// Set to `off`, this variable keeps ClipSlop away from the system keychain.
pub const KEYCHAIN_SWITCH: &str = "CLIPSLOP_KEYCHAIN";
const KEYCHAIN_SERVICE: &str = "com.mekedron.clipslop";
/// A shorter key is a placeholder for a server that checks none, and hiding it would only garble messages.
const SHORTEST_SECRET: usize = 4;

/// The provider's key: from `api_key_env` if it names a variable, else from the keychain, which may block while it
/// asks the person for access.
pub fn find(provider: &Provider) -> Result<Option<Key>, KeyError> {
    let text = match &provider.api_key_env {
        Some(variable) => env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned(),
        None => match entry(provider)?.get_password() {
            Err(keyring::Error::NoEntry) => return Ok(None),
            stored => stored?,
        },
    };
    Key::parse(&text)
}

/// Puts `key` in the keychain, in place of any earlier one.
pub fn store(provider: &Provider, key: &str) -> Result<(), KeyError> {
    let key = Key::parse(key)?.ok_or(KeyError::Blank)?;
    Ok(entry(provider)?.set_password(key.reveal())?)
}

/// Takes the provider's key out of the keychain, and says whether there was one.
pub fn delete(provider: &Provider) -> Result<bool, KeyError> {
    match entry(provider)?.delete_credential() {
        Ok(()) => Ok(true),
        Err(keyring::Error::NoEntry) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Where a key was looked for in vain, as a clause for a message.
pub fn absence(provider: &Provider) -> String {
    match &provider.api_key_env {
        Some(variable) => format!("the variable `{variable}` is empty or not set"),
        None => format!("the keychain holds none under `{}`", provider.api_key_ref),
    }
}

/// [`find`] on a thread of its own. A tokio runtime waits for its blocking pool when it ends, so a keychain that
/// never answered there would keep the program from exiting.
pub(crate) async fn find_in_background(provider: &Provider) -> Result<Option<Key>, KeyError> {
    if provider.api_key_env.is_some() {
        return find(provider);
    }
    let (sender, receiver) = oneshot::channel();
    let provider = provider.clone();
    thread::spawn(move || sender.send(find(&provider)));
    receiver.await.unwrap_or(Err(KeyError::Unanswered))
}

fn entry(provider: &Provider) -> Result<Entry, KeyError> {
    // A program that has chosen a store for itself keeps it.
    if keyring_core::get_default_store().is_none() {
        if env::var(KEYCHAIN_SWITCH).is_ok_and(|value| value.trim().eq_ignore_ascii_case("off")) {
            return Err(KeyError::NoKeychain(format!("{KEYCHAIN_SWITCH} is off")));
        }
        // This call opens the system's store.
        if let Err(error) = keyring::Entry::store_status() {
            return Err(KeyError::NoKeychain(error.to_string()));
        }
    }
    Ok(Entry::new(KEYCHAIN_SERVICE, &provider.api_key_ref)?)
}

/// Printable ASCII with no space at either end. It has no `Display`, and its `Debug` shows nothing of it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

impl Key {
    fn parse(text: &str) -> Result<Option<Self>, KeyError> {
        match text.trim_start_matches('\u{FEFF}').trim() {
            "" => Ok(None),
            key if key.bytes().all(|byte| matches!(byte, b' '..=b'~')) => Ok(Some(Self(key.to_owned()))),
            _ => Err(KeyError::Unsendable),
        }
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// `text` with this key blanked out.
    pub fn scrub(&self, text: &str) -> String {
        if self.0.len() < SHORTEST_SECRET { text.to_owned() } else { text.replace(&self.0, "[key]") }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(..)")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error("there is no keychain to use ({0}); name a variable that holds the key in `api_key_env`")]
    NoKeychain(String),
    #[error("the keychain failed: {0}")]
    Keychain(String),
    #[error("the keychain did not answer")]
    Unanswered,
    #[error("the key is empty")]
    Blank,
    #[error("the key holds a line break or a character outside ASCII")]
    Unsendable,
}

impl From<keyring::Error> for KeyError {
    /// Only the message is kept, since the error itself can hold the stored bytes.
    fn from(error: keyring::Error) -> Self {
        Self::Keychain(error.to_string())
    }
}
