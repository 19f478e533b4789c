//! The files that a new home starts with.

macro_rules! seeds {
    ($($path:literal),+ $(,)?) => { &[$(($path, include_str!(concat!("../seeds/", $path)))),+] };
}

/// Not written to a home, so that it improves with each release. A home's `system-prompt.md` replaces it.
pub const SYSTEM_PROMPT: &str = include_str!("../seeds/system-prompt.md");

/// Path and text of the settings and core files.
pub const FILES: &[(&str, &str)] =
    seeds!["config.yaml", "core/identity.md", "core/writing-style.md", "core/constraints.md", "core/aliases.md"];

/// Path and text of each card, parents first. A card's id is its file's stem.
pub const CARDS: &[(&str, &str)] = seeds![
    "workflows/base/base.generation.md",
    "workflows/base/base.reply.md",
    "workflows/base/base.write.md",
    "workflows/base/base.continue.md",
    "workflows/base/base.instruct.md",
    "workflows/base/base.rewrite.md",
    "workflows/reply.thread.md",
    "workflows/reply.thread.web.md",
    "workflows/comment.social.md",
    "workflows/continue.draft.md",
    "workflows/instruct.selection.md",
    "workflows/rewrite.selection.md",
];

/// The id of the seeded card at `path`.
pub fn card_id(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path).trim_end_matches(".md")
}
