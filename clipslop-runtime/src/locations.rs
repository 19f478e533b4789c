//! Where ClipSlop keeps things on this machine.

use std::path::PathBuf;

use camino::Utf8PathBuf;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Locations {
    pub home: Utf8PathBuf,
    /// The folder is ours by name, so its permissions are ours to tighten.
    pub is_default_home: bool,
    /// Where ClipSlop for Swift kept its JSON files.
    pub app_support: Option<Utf8PathBuf>,
    /// Holds downloaded models.
    pub cache: Utf8PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("the user's {0} folder is unknown; set {1}")]
pub struct UnknownFolder(&'static str, &'static str);

impl Locations {
    /// The home is `chosen`, else `CLIPSLOP_HOME`, else `~/.clipslop`.
    pub fn find(chosen: Option<Utf8PathBuf>) -> Result<Self, UnknownFolder> {
        let variable = |name: &str| std::env::var(name).ok().filter(|path| !path.is_empty()).map(Utf8PathBuf::from);
        let under = |folder: Option<PathBuf>, name: &str| Utf8PathBuf::from_path_buf(folder?.join(name)).ok();
        let default_home = under(dirs::home_dir(), ".clipslop");
        let home = chosen.or_else(|| variable("CLIPSLOP_HOME")).or_else(|| default_home.clone());
        let home = home.ok_or(UnknownFolder("home", "CLIPSLOP_HOME"))?;
        let is_default_home = default_home.as_ref() == Some(&home);
        let usual_support = under(dirs::home_dir(), "Library/Application Support/ClipSlop").filter(|_| is_default_home);
        let cache = variable("CLIPSLOP_CACHE").or_else(|| under(dirs::cache_dir(), "clipslop"));
        Ok(Self {
            home,
            is_default_home,
            app_support: variable("CLIPSLOP_APP_SUPPORT").or(usual_support),
            cache: cache.ok_or(UnknownFolder("cache", "CLIPSLOP_CACHE"))?,
        })
    }

    /// Everything inside one folder, whatever the environment says.
    pub fn within(folder: impl Into<Utf8PathBuf>) -> Self {
        let home = folder.into();
        Self { cache: home.join(".cache"), home, is_default_home: false, app_support: None }
    }
}
