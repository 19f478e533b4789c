//! Lists of apps and sites, as `no_cloud` and `never_read` hold them.

use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

use crate::snapshot::{App, Snapshot, WEB_AREA_ROLE, is_role};

/// Bundle ids of browsers, in lower case. Their preview builds add a suffix.
const BROWSERS: [&str; 14] = [
    "ai.perplexity.comet",
    "app.zen-browser.zen",
    "com.apple.safari",
    "com.brave.browser",
    "com.duckduckgo.macos.browser",
    "com.google.chrome",
    "com.kagi.kagimacos",
    "com.microsoft.edgemac",
    "com.openai.atlas",
    "com.operasoftware.",
    "com.vivaldi.vivaldi",
    "company.thebrowser.",
    "org.chromium.chromium",
    "org.mozilla.firefox",
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SurfaceList {
    entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Entry {
    /// In lower case, without a scheme, port, path or wildcard.
    name: String,
    /// The name as a host would spell it: in punycode.
    host: String,
}

/// The entry that a surface falls under.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listed {
    pub entry: String,
    /// The page's address could not be read, so it may be this site.
    pub assumed: bool,
}

impl SurfaceList {
    /// Adds an app or site, written as a bundle id, part of one, a host, a wildcard or a URL.
    /// Returns false when it can be none of these.
    pub fn add(&mut self, written: &str) -> bool {
        let address = written.split_once("://").map_or(written, |(_, rest)| rest);
        let authority = address.split(['/', '?', '#']).next().unwrap_or_default();
        let host_and_port = authority.rsplit('@').next().unwrap_or_default();
        let name = match host_and_port.rsplit_once(':') {
            Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
            _ => host_and_port,
        };
        let name = bare_host(&name.trim_matches(['*', '.']).to_lowercase()).nfc().collect::<String>();
        let is_plain = |character: char| character.is_ascii_alphanumeric() || ".-_".contains(character);
        let host = match Host::parse(&name) {
            // Only the first address of a range such as 10.0.0.0/8 would be covered.
            Ok(Host::Ipv4(_)) if address.split_once('/').is_some_and(|(_, bits)| bits.parse::<u8>().is_ok()) => {
                return false;
            }
            // A bundle id may end in a number, which a URL parser takes for an address.
            _ if !name.is_empty() && name.chars().all(is_plain) => name.clone(),
            Ok(host) if !name.contains('*') => host.to_string(),
            _ => return false,
        };
        self.entries.push(Entry { name, host });
        true
    }

    pub fn entries(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    /// Whether an entry names the app itself, whatever page it shows.
    pub fn has_app(&self, app: &App) -> bool {
        self.find(&Snapshot { app: app.clone(), ..Snapshot::default() }).is_some_and(|listed| !listed.assumed)
    }

    /// The entry that covers the snapshot's app, its page or any of its frames.
    pub fn find(&self, snapshot: &Snapshot) -> Option<Listed> {
        if self.entries.is_empty() {
            return None;
        }
        let lower =
            |text: &Option<String>| text.as_deref().unwrap_or_default().to_lowercase().nfc().collect::<String>();
        let (bundle_id, app_name) = (lower(&snapshot.app.bundle_id), lower(&snapshot.app.name));
        let hosts: Vec<String> =
            snapshot.url.iter().chain(&snapshot.frame_urls).filter_map(|url| host_of(url)).collect();
        let covers = |entry: &&Entry| {
            entry.covers_app(&bundle_id, &app_name) || hosts.iter().any(|host| entry.covers_site(host))
        };
        if let Some(entry) = self.entries.iter().find(covers) {
            return Some(Listed { entry: entry.name.clone(), assumed: false });
        }
        // A site rule cannot be enforced without a host, and a needless refusal is seen where a leak is not.
        let site = self.entries.iter().find(|entry| entry.name.contains('.'))?;
        has_unknown_site(snapshot).then(|| Listed { entry: site.name.clone(), assumed: true })
    }
}

impl Entry {
    fn covers_app(&self, bundle_id: &str, app_name: &str) -> bool {
        let word = self.name.strip_suffix(".app").unwrap_or(&self.name);
        bundle_id.contains(&self.name)
            || app_name.split_whitespace().chain(bundle_id.split('.')).any(|part| part == word)
    }

    fn covers_site(&self, host: &str) -> bool {
        host.strip_suffix(&self.host).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            || host.split('.').any(|label| label == self.host)
    }
}

/// The host of an address: lower case, in punycode, without `www.` or a final dot.
pub fn host_of(url: &str) -> Option<String> {
    let url = url.trim();
    let url = url.strip_prefix("blob:").or_else(|| url.strip_prefix("view-source:")).unwrap_or(url);
    let parsed = match Url::parse(url) {
        Ok(parsed) => parsed,
        Err(_) => Url::parse(&format!("https://{url}")).ok().filter(|bare| bare.authority().contains('.'))?,
    };
    Some(bare_host(&parsed.host_str()?.to_lowercase()).to_owned())
}

pub fn is_browser(bundle_id: &str) -> bool {
    let bundle_id = bundle_id.to_lowercase();
    BROWSERS.iter().any(|browser| bundle_id.starts_with(browser))
}

fn bare_host(host: &str) -> &str {
    let host = host.trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

fn has_unknown_site(snapshot: &Snapshot) -> bool {
    // Mail's editor is a web area with no address, and it never shows a site.
    if snapshot.app.bundle_id.as_deref().is_some_and(|id| id.eq_ignore_ascii_case("com.apple.mail")) {
        return false;
    }
    let page = snapshot.url.as_deref().filter(|url| !url.trim().is_empty());
    let is_web = page.is_some()
        || snapshot.app.bundle_id.as_deref().is_some_and(is_browser)
        || (snapshot.ancestor_roles.iter().chain(snapshot.field.iter().flat_map(|field| &field.role)))
            .any(|role| is_role(role, WEB_AREA_ROLE));
    // An `about:` frame belongs to the page around it.
    let is_unknown_frame = |url: &String| !url.starts_with("about:") && host_of(url).is_none();
    (is_web && page.and_then(host_of).is_none()) || snapshot.frame_urls.iter().any(is_unknown_frame)
}
