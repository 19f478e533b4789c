//! The workflow slot: the bodies of a card and its ancestors, root first.

use super::section::join;
use super::{Fitted, share};
use crate::pinned::heading_level;
use crate::text::{estimate_tokens, keep_head};
use crate::workflow::Link;

const DISPENSABLE_SECTIONS: [&[&str]; 2] = [&["anti-examples", "anti examples", "antiexamples"], &["examples"]];

/// Anti-examples go first, then examples, ancestors' before the card's own. Then the longest rules lose their ends.
pub(super) fn fit(chain: &[Link], tokens: usize) -> Fitted {
    let mut bodies: Vec<String> = chain.iter().map(|link| link.body.to_string()).collect();
    let size = |bodies: &[String]| estimate_tokens(&join(bodies.iter().map(String::as_str)));
    let trimmed = size(&bodies) > tokens;
    for titles in DISPENSABLE_SECTIONS {
        for index in 0..bodies.len() {
            if trimmed && size(&bodies) > tokens {
                bodies[index] = without_section(&bodies[index], titles);
            }
        }
    }
    if trimmed && size(&bodies) > tokens {
        let mut room = tokens.saturating_sub(bodies.len());
        // From the card upwards, each body may take twice what it leaves to its ancestors, and all they do not need.
        for index in (0..bodies.len()).rev() {
            let ancestors = bodies[..index].iter().map(|body| estimate_tokens(body)).sum();
            let [own, _] = share(room, [(estimate_tokens(&bodies[index]), 2), (ancestors, 1)]);
            bodies[index] = keep_head(&bodies[index], own).into_owned();
            room = room.saturating_sub(estimate_tokens(&bodies[index]));
        }
    }
    Fitted { text: join(bodies.iter().map(String::as_str)), trimmed }
}

fn without_section(body: &str, titles: &[&str]) -> String {
    let mut dropped_level = None;
    let mut is_kept = |line: &&str| {
        if let Some(level) = heading_level(line).filter(|level| dropped_level.is_none_or(|dropped| *level <= dropped)) {
            let title = line[level..].trim().trim_end_matches(':').to_lowercase();
            dropped_level = titles.contains(&title.as_str()).then_some(level);
        }
        dropped_level.is_none()
    };
    body.lines().filter(|line| is_kept(line)).collect::<Vec<_>>().join("\n").trim().to_owned()
}
