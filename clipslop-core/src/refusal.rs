//! Why a press goes no further.

use crate::problem::Problem;
use crate::provider::CostClass;
use crate::surface::Listed;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("This is a password field, so nothing was read.")]
    Secure,
    #[error("There is no text field in focus and nothing is selected.")]
    NoTarget,
    /// Holds the steps that grant it on this system.
    #[error("ClipSlop has no accessibility permission. {0}")]
    NoPermission(String),
    /// Holds the cause, as a clause.
    #[error("The screen could not be read: {0}.")]
    Unreadable(String),
    #[error("{}, so nothing was read.", listed(.0, "never_read"))]
    NeverRead(Listed),
    #[error(
        "{}, and no local model{} is set up, so nothing was sent. Add one with `clipslop provider add`.",
        listed(.0, "no_cloud"),
        .1.map(|floor| format!(" of cost class `{floor}` or above")).unwrap_or_default()
    )]
    NoCloud(Listed, Option<CostClass>),
    #[error("{} Until this is mended, nothing is sent.", .0.sentence())]
    BrokenFile(Problem),
    #[error("No provider of this role meets its `min_cost_class: {0}` in roles.yaml, so nothing was sent.")]
    CostFloor(CostClass),
    #[error("No provider can do this job. Add one with `clipslop provider add`.")]
    NoProvider,
    #[error("No workflow matches this field.")]
    NoWorkflow,
    /// Holds the whole sentence, which says whether the card is missing or disabled.
    #[error("{0}")]
    UnknownWorkflow(String),
    #[error("The {what} has {length} characters; the limit is {limit} (`field_value_max_chars` in config.yaml).")]
    TooLong { what: &'static str, length: usize, limit: usize },
}

impl Refusal {
    /// Whether a rule stopped the press on purpose. Any other refusal is an error.
    pub fn is_by_rule(&self) -> bool {
        !matches!(
            self,
            Self::Unreadable(_) | Self::NoProvider | Self::NoWorkflow | Self::UnknownWorkflow(_) | Self::TooLong { .. }
        )
    }

    pub fn trace_outcome(&self) -> &'static str {
        match self {
            Self::Secure => "dead:secure",
            Self::NoTarget => "dead:no_target",
            Self::NoPermission(_) => "dead:no_permission",
            Self::Unreadable(_) => "error:capture",
            Self::NeverRead(_) => "dead:never_read",
            Self::NoCloud(..) => "error:generation:noCloud",
            Self::BrokenFile(_) => "error:generation:brokenFile",
            _ => "error:plan",
        }
    }
}

fn listed(listed: &Listed, list: &str) -> String {
    let Listed { entry, assumed } = listed;
    if *assumed {
        format!("This page's address cannot be read and may be `{entry}` of `{list}` in config.yaml")
    } else {
        format!("`{entry}` is on the `{list}` list in config.yaml")
    }
}
