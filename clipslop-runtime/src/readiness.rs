//! What this machine has for each provider: its key, its command or its weights.

use clipslop_core::binding::Availability;
use clipslop_core::model::Failure;
use clipslop_core::provider::{DEFAULT_BUILTIN_MODEL, Provider, ProviderKind};

use crate::keys;
use crate::models::{Models, find_claude};

impl Models {
    pub fn availability(&self, requested_model: Option<String>) -> Availability {
        Availability { default_model_on_disk: self.find_weights(DEFAULT_BUILTIN_MODEL).is_ok(), requested_model }
    }

    /// Why a call to this provider would fail before it began. It makes no request.
    pub fn obstacle(&self, provider: &Provider) -> Option<String> {
        let failure = match provider.kind {
            ProviderKind::Builtin => self.find_weights(&provider.model).err(),
            ProviderKind::CliTool => find_claude(provider).err(),
            _ if !provider.needs_key() => None,
            _ => match keys::find(provider) {
                Ok(key) => key.is_none().then(|| Failure::MissingKey(keys::absence(provider))),
                Err(error) => Some(Failure::MissingKey(error.to_string())),
            },
        };
        failure.map(|failure| failure.to_string())
    }

    /// Downloads a built-in provider's model unless it is on disk. No press does this: a host asks for it beforehand.
    #[cfg_attr(not(feature = "builtin"), expect(unused_variables))]
    pub async fn fetch(&self, provider: &Provider, on_progress: impl FnMut(u64, u64) + Send) -> Result<(), Failure> {
        match provider.kind {
            #[cfg(feature = "builtin")]
            ProviderKind::Builtin => self.builtin().download(&provider.model, on_progress).await,
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(feature = "builtin"), expect(unused_variables))]
    fn find_weights(&self, model: &str) -> Result<(), Failure> {
        #[cfg(feature = "builtin")]
        return self.builtin().locate(model).map(drop);
        #[cfg(not(feature = "builtin"))]
        Err(crate::models::no_builtin_model())
    }
}
