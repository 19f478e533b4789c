//! What a model puts around its answer: a preamble, an offer of more help, a code fence, quotes.

use super::Site;
use crate::lexicon::{Kind, Tokens, fold, phrases};

const LONGEST_PREAMBLE_BYTES: usize = 240;
const PROSE_FENCES: [&str; 7] = ["", "text", "txt", "plain", "plaintext", "markdown", "md"];
const QUOTES: [(char, char); 8] =
    [('"', '"'), ('“', '”'), ('«', '»'), ('„', '“'), ('”', '”'), ('「', '」'), ('‘', '’'), ('\'', '\'')];

/// An unwrapped text keeps its outer whitespace, which may be a paragraph break.
pub fn strip<'a>(text: &'a str, site: &Site, hint: &str) -> &'a str {
    let text = after_preamble(text, site, hint).map_or(text, |text| without_closing_offer(text, site));
    let text = inside_fence(text.trim(), site, hint).unwrap_or(text);
    inside_quotes(text.trim(), site, hint).unwrap_or(text)
}

/// A preamble both presents something and calls it a text: `Here are the three options:` is part of the message.
fn after_preamble<'a>(text: &'a str, site: &Site, hint: &str) -> Option<&'a str> {
    let is_rewrite = !site.selected.trim().is_empty();
    let (head, rest) = split_lead(text).filter(|(head, _)| !head.starts_with(['"', '“', '«', '„']))?;
    let tokens = Tokens::new(head.trim_end_matches(|last: char| !last.is_alphanumeric()));
    let (start, opened) = opener(&tokens)?;
    let is_written = phrases!("preamble.written").occur_in(&tokens);
    // Without a colon it takes every sign: `Sure, here is the rewritten text.` on top of the selection's lines.
    let is_announced = is_rewrite && is_written && start > 0 && parts(text) > parts(site.selected);
    // At a caret, `Here is the updated version:` may be the person handing something over.
    let is_certain = if head.contains(':') { is_rewrite || is_written } else { is_announced };
    let is_preamble = is_certain
        && phrases!("preamble.nouns").occur_in(&tokens)
        && !phrases!("preamble.personal").within(&tokens, opened..tokens.len())
        && !(start + 1..tokens.len()).any(|index| tokens.follows_stop(index));
    // A corrected or translated copy of the person's own `Here is the new version:` is theirs.
    let is_theirs = || {
        let said = fold(tokens.quote(start..tokens.len()));
        let has_own_lead = split_lead(site.selected).is_some_and(|(own, _)| {
            let is_as_long = own.contains(':') && own.len().abs_diff(head.len()) <= head.len() / 3;
            (is_as_long || opener(&Tokens::new(own)).is_some()) && parts(site.selected) >= parts(text)
        });
        has_own_lead || [site.before, site.selected, hint].iter().any(|words| fold(words).contains(&said))
    };
    (is_preamble && !is_theirs()).then(|| rest.trim())
}

/// The text up to and with its first colon or line break, and the rest.
fn split_lead(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let first = text.find([':', '\n']).filter(|at| *at <= LONGEST_PREAMBLE_BYTES)?;
    // `Sure!` may have a line of its own.
    let is_assent =
        first > 0 && text[first..].starts_with('\n') && first_word_after_assent(&Tokens::new(&text[..first])).is_none();
    let end = if is_assent { text.find(':').filter(|at| *at <= LONGEST_PREAMBLE_BYTES)? } else { first };
    let (head, rest) = text.split_at(end + 1);
    let rest = rest.strip_prefix("**").filter(|_| head.ends_with(':')).unwrap_or(rest);
    (head.ends_with('\n') || rest.starts_with(char::is_whitespace)).then_some((head, rest))
}

fn parts(text: &str) -> usize {
    text.lines().flat_map(|line| line.split(": ")).filter(|part| !part.trim().is_empty()).count()
}

/// Where the words that present something start and end.
fn opener(tokens: &Tokens) -> Option<(usize, usize)> {
    let start = first_word_after_assent(tokens)?;
    Some((start, phrases!("preamble.openers").at(tokens, start)?.1))
}

fn first_word_after_assent(tokens: &Tokens) -> Option<usize> {
    let word_from = |from: usize| (from..tokens.len()).find(|index| tokens.is(*index, Kind::Word));
    let mut start = word_from(0)?;
    while let Some((_, end)) = phrases!("preamble.assent").at(tokens, start) {
        start = word_from(end)?;
    }
    Some(start)
}

/// People also end on `Hope this helps`, so an offer goes only if it is about the text or stands outside its wrapping.
fn without_closing_offer<'a>(text: &'a str, site: &Site) -> &'a str {
    let is_offer = |(body, last): &(&str, &str)| {
        let (offers, edits, last_tokens) = (phrases!("preamble.offers"), phrases!("preamble.edits"), Tokens::new(last));
        let is_wrapped = QUOTES.iter().any(|(open, close)| body.starts_with(*open) && body.ends_with(*close))
            || ["---", "```"].iter().any(|mark| body.starts_with(mark) && body.ends_with(mark));
        let is_about_text = || edits.occur_in(&last_tokens) && !offers.occur_in(&Tokens::new(site.selected));
        !last.contains('\n') && offers.occur_in(&last_tokens) && (is_wrapped || is_about_text())
    };
    let text = text.rsplit_once("\n\n").filter(is_offer).map_or(text, |(body, _)| body.trim());
    text.strip_prefix("---\n").map_or(text, |ruled| ruled.trim_end_matches("\n---").trim())
}

fn inside_fence<'a>(text: &'a str, site: &Site, hint: &str) -> Option<&'a str> {
    let fence = ["```", "~~~", "\"\"\""].into_iter().find(|fence| text.starts_with(fence))?;
    let fenced = text.strip_prefix(fence)?.strip_suffix(fence)?;
    let (label, body) =
        fenced.split_once('\n').filter(|(label, _)| !label.trim().contains(' ')).unwrap_or(("", fenced));
    // At a caret, a block of code is the answer itself, unless the caret is in a block already.
    let is_in_block = site.before.matches(fence).count() % 2 == 1;
    let is_wrapper =
        PROSE_FENCES.contains(&label.trim().to_lowercase().as_str()) || !site.selected.is_empty() || is_in_block;
    let is_introduced = !is_in_block && site.selected.is_empty() && site.before.trim_end().ends_with(':');
    let is_wanted =
        is_introduced || site.selected.contains(fence) || phrases!("wanted.fence").occur_in(&Tokens::new(hint));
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
    let is_title = inner.starts_with(char::is_uppercase)
        && inner.ends_with(char::is_alphanumeric)
        && site.selected.is_empty()
        && line.is(line.len().wrapping_sub(1), Kind::Word);
    let is_quotation = is_title
        || QUOTES.iter().any(|(open, _)| site.selected.trim_start().starts_with(*open))
        || phrases!("wanted.quotes").occur_in(&Tokens::new(hint))
        || last_words.any(|index| phrases!("speech").has(&line, index) && !line.is(index + 1, Kind::Word));
    (!is_quotation).then(|| inner.trim())
}
