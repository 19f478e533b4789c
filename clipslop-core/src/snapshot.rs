//! What one press saw on the screen, as plain data. Any key may be absent or null.

use serde::{Deserialize, Deserializer, Serialize};

use crate::text::Utf16Range;

pub const SECURE_ROLE: &str = "AXSecureTextField";
pub const WEB_AREA_ROLE: &str = "AXWebArea";
const TEXT_INPUT_ROLES: [&str; 4] = ["AXTextArea", "AXTextField", "AXComboBox", "AXSearchField"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    #[serde(deserialize_with = "null_as_default")]
    pub app: App,
    pub window_title: Option<String>,
    /// The address of the outermost page.
    pub url: Option<String>,
    /// The addresses of the inner frames that hold the field or gave text. An unreadable one is an empty string, and
    /// so is a climb to the window that did not finish.
    #[serde(rename = "frameURLs", deserialize_with = "null_as_default", skip_serializing_if = "Vec::is_empty")]
    pub frame_urls: Vec<String>,
    pub locale: Option<String>,
    /// From the field outwards.
    #[serde(deserialize_with = "null_as_default")]
    pub ancestor_roles: Vec<String>,
    pub field: Option<Field>,
    #[serde(deserialize_with = "null_as_default")]
    pub surrounding: Surrounding,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct App {
    pub name: Option<String>,
    pub bundle_id: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    pub role: Option<String>,
    pub subrole: Option<String>,
    /// When the app does not say, the role decides.
    pub editable: Option<bool>,
    #[serde(deserialize_with = "null_as_default")]
    pub secure: bool,
    #[serde(deserialize_with = "null_as_default")]
    pub value: String,
    pub placeholder: Option<String>,
    /// Absent means a caret at the end.
    pub selection: Option<Selection>,
}

impl Field {
    pub fn is_secure(&self) -> bool {
        self.secure || [&self.role, &self.subrole].into_iter().flatten().any(|role| is_role(role, SECURE_ROLE))
    }

    pub fn is_editable(&self) -> bool {
        let is_input = |role: &str| TEXT_INPUT_ROLES.iter().any(|input| is_role(role, input));
        self.editable.unwrap_or_else(|| self.role.as_deref().is_none_or(is_input))
    }
}

/// A selection in UTF-16 code units. Length 0 is a caret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub location: Option<i64>,
    #[serde(deserialize_with = "null_as_default")]
    pub length: i64,
    #[serde(deserialize_with = "null_as_default")]
    pub text: String,
}

impl Selection {
    pub fn range(&self) -> Option<Utf16Range> {
        self.location.map(|location| Utf16Range { location, length: self.length })
    }
}

/// Screen text above and below the field, each in document order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Surrounding {
    #[serde(deserialize_with = "null_as_default")]
    pub before: String,
    #[serde(deserialize_with = "null_as_default")]
    pub after: String,
}

/// Roles are compared without regard to letter case.
pub fn is_role(role: &str, wanted: &str) -> bool {
    role.eq_ignore_ascii_case(wanted)
}

pub(crate) fn null_as_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
