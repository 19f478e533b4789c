//! What a model puts around its answer: a preamble, an offer of more help, a code fence, quotes.

use super::Site;
use crate::lexicon::{Kind, Tokens, fold, phrases};

const LONGEST_PREAMBLE_BYTES: usize = 240;
const PROSE_FENCES: [&str; 7] = ["", "text", "txt", "plain", "plaintext", "markdown", "md"];
const QUOTES: [(char, char); 8] =
    [('"', '"'), ('“', '”'), ('«', '»'), ('„', '“'), ('”', '”'), ('「', '」'), ('‘', '’'), ('\'', '\'')];

/// An unwrapped text keeps its outer whitespace, which may be a paragraph break.
pub fn strip<'a>(text: &'a str, site: &Site, hint: &str) -> &'a str {
    let text = after_preamble(text, site, hint).map_or(text, without_closing_offer);
    let text = inside_fence(text.trim(), site, hint).unwrap_or(text);
    inside_quotes(text.trim(), site, hint).unwrap_or(text)
}

/// A preamble both presents something and calls it a text: `Here are the three options:` is part of the message.
fn after_preamble<'a>(text: &'a str, site: &Site, hint: &str) -> Option<&'a str> {
    let (head, rest) = text.split_once(':').filter(|(head, _)| head.len() <= LONGEST_PREAMBLE_BYTES)?;
    let rest = rest.strip_prefix("**").unwrap_or(rest);
    if !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let tokens = Tokens::new(head);
    let word_from = |from: usize| (from..tokens.len()).find(|index| tokens.is(*index, Kind::Word));
    let mut start = word_from(0)?;
    while let Some((_, end)) = phrases!("preamble.assent").at(&tokens, start) {
        start = word_from(end)?;
    }
    let is_preamble = phrases!("preamble.openers").has(&tokens, start)
        && phrases!("preamble.nouns").occur_in(&tokens)
        && !phrases!("preamble.personal").occur_in(&tokens)
        && !(start + 1..tokens.len()).any(|index| tokens.follows_stop(index));
    // A corrected copy of the person's own `Here is the new version:` is theirs.
    let is_theirs = || {
        let said = fold(tokens.quote(start..tokens.len()));
        let has_own_lead = site.selected.find(':').is_some_and(|at| at.abs_diff(head.len()) <= head.len() / 3)
            && site.selected.matches(':').count() >= text.matches(':').count();
        has_own_lead || [site.before, site.selected, hint].iter().any(|words| fold(words).contains(&said))
    };
    (is_preamble && !is_theirs()).then(|| rest.trim())
}

fn without_closing_offer(text: &str) -> &str {
    let is_offer = |last: &str| !last.contains('\n') && phrases!("preamble.offers").occur_in(&Tokens::new(last));
    let text = text.rsplit_once("\n\n").filter(|(_, last)| is_offer(last)).map_or(text, |(body, _)| body.trim());
    text.strip_prefix("---\n").map_or(text, |ruled| ruled.trim_end_matches("\n---").trim())
}

fn inside_fence<'a>(text: &'a str, site: &Site, hint: &str) -> Option<&'a str> {
    let fence = ["```", "~~~", "\"\"\""].into_iter().find(|fence| text.starts_with(fence))?;
    let fenced = text.strip_prefix(fence)?.strip_suffix(fence)?;
    let (label, body) =
        fenced.split_once('\n').filter(|(label, _)| !label.trim().contains(' ')).unwrap_or(("", fenced));
    // At a caret, a block of code is the answer itself, unless the caret is in a block already.
    let is_wrapper = PROSE_FENCES.contains(&label.trim().to_lowercase().as_str())
        || !site.selected.is_empty()
        || site.before.matches(fence).count() % 2 == 1;
    let is_wanted = site.selected.contains(fence) || phrases!("wanted.fence").occur_in(&Tokens::new(hint));
    (is_wrapper && !is_wanted && !body.contains(fence)).then(|| body.trim())
}

fn inside_quotes<'a>(text: &'a str, site: &Site, hint: &str) -> Option<&'a str> {
    let (open, close, inner) = QUOTES
        .into_iter()
        .find_map(|(open, close)| Some((open, close, text.strip_prefix(open)?.strip_suffix(close)?)))?;
    // In `"Yes" beats "no"` the first quote closes early, so the outer two are no pair.
    let mut depth = 0_usize;
    for (at, mark) in inner.match_indices([open, close]) {
        let (before, after) = (&inner[..at], &inner[at + mark.len()..]);
        if before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) {
            continue;
        }
        let opens = if open == close { before.ends_with([' ', '\n', '(']) } else { mark.starts_with(open) };
        depth = if opens { depth + 1 } else { depth.checked_sub(1)? };
    }
    let line = Tokens::new(site.before.rsplit('\n').next().unwrap_or_default());
    let mut last_words = line.len().saturating_sub(2)..line.len();
    let is_quotation = QUOTES.iter().any(|(open, _)| site.selected.trim_start().starts_with(*open))
        || phrases!("wanted.quotes").occur_in(&Tokens::new(hint))
        || last_words.any(|index| phrases!("speech").has(&line, index) && !line.is(index + 1, Kind::Word));
    (!is_quotation).then(|| inner.trim())
}
