//! Tells the user's own text in a field from quoted mail and signatures.

mod cues;

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub kind: SpanKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpanKind {
    Own,
    /// Someone's earlier mail, with its attribution line or header block.
    Quoted,
    Signature,
}

/// How many lines a wrapped attribution may take.
const ATTRIBUTION_LINES: usize = 3;
/// How far below `From:` the other headers are looked for.
const HEADER_LINES: usize = 8;
/// A bare `--` is also a divider in prose, so it opens a signature only when few and short lines follow.
const SIGNATURE_LINES: usize = 6;
const SIGNATURE_LINE_CHARS: usize = 72;

/// The spans that tile `value`, in order. They hold whole lines, and blank lines beside a quote are the user's own.
pub fn split(value: &str) -> Vec<Span> {
    let lines = filled_lines(value);
    let mut spans = Vec::new();
    let mut in_code = false;
    let mut at = 0;
    while at < lines.len() {
        let rest = &lines[at..];
        let block = match introduced_quote(rest) {
            Some(length) => Some((length, SpanKind::Quoted)),
            None if in_code => None,
            None => marked_quote(rest).or_else(|| signature(rest)),
        };
        let Some((length, kind)) = block else {
            in_code ^= rest[0].text.matches("```").count() == 1;
            at += 1;
            continue;
        };
        let last = &rest[length - 1];
        let takes_the_rest = length == rest.len() && !last.text.starts_with('>');
        extend(&mut spans, rest[0].bytes.start, SpanKind::Own);
        extend(&mut spans, if takes_the_rest { value.len() } else { last.bytes.end }, kind);
        at += length;
    }
    extend(&mut spans, value.len(), SpanKind::Own);
    spans
}

/// A line that is not blank.
struct Line<'a> {
    /// With its line end.
    bytes: Range<usize>,
    text: &'a str,
    has_trailing_space: bool,
}

impl Line<'_> {
    fn touches(&self, next: &Self) -> bool {
        self.bytes.end == next.bytes.start
    }
}

fn filled_lines(value: &str) -> Vec<Line<'_>> {
    let is_line_end = |character| matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    let is_blank = |character: char| character.is_whitespace() || cues::is_invisible(character);
    let mut lines = Vec::new();
    let mut start = 0;
    for raw in value.split_inclusive(is_line_end) {
        let end = start + raw.len();
        let text = raw.trim_matches(is_blank);
        if !text.is_empty() {
            let line_feed = usize::from(raw.ends_with('\r') && value[end..].starts_with('\n'));
            let has_trailing_space = raw.trim_end_matches(is_line_end).ends_with(char::is_whitespace);
            lines.push(Line { bytes: start..end + line_feed, text, has_trailing_space });
        }
        start = end;
    }
    lines
}

fn extend(spans: &mut Vec<Span>, end: usize, kind: SpanKind) {
    let start = spans.last().map_or(0, |span| span.bytes.end);
    match spans.last_mut() {
        Some(last) if last.kind == kind => last.bytes.end = end,
        _ if start < end => spans.push(Span { bytes: start..end, kind }),
        _ => {}
    }
}

/// How many lines belong to a quote that opens with an attribution, a divider or headers.
fn introduced_quote(lines: &[Line]) -> Option<usize> {
    if lines[0].text.starts_with('>') {
        return None;
    }
    let introduction = attribution(lines).or_else(|| cues::is_divider(lines[0].text).then_some(1));
    let body = &lines[introduction.unwrap_or(1)..];
    let is_marked = body.first().is_some_and(|line| line.text.starts_with('>'));
    match introduction {
        Some(length) if is_marked => Some(length + marked_run(body)),
        // Without marks nothing shows where the quote ends, and a stranger's words must not pass for the user's.
        Some(_) => Some(lines.len()),
        None if is_marked && cues::names_a_writer(lines[0].text) => Some(1 + marked_run(body)),
        None => has_headers(if cues::is_rule(lines[0].text) { body } else { lines }).then_some(lines.len()),
    }
}

fn attribution(lines: &[Line]) -> Option<usize> {
    let length = 1 + lines.iter().take(ATTRIBUTION_LINES).position(|line| cues::may_end_attribution(line.text))?;
    let (first, rest) = lines[..length].split_first()?;
    let join = |lines: &[Line]| lines.iter().map(|line| line.text).collect::<Vec<_>>().join(" ");
    let is_wrapped = || {
        lines[..length].windows(2).all(|pair| pair[0].touches(&pair[1]))
            && cues::may_open_attribution(first.text)
            && !(0..rest.len()).any(|skipped| cues::is_dated_attribution(&join(&rest[skipped..])))
    };
    ((rest.is_empty() || is_wrapped()) && cues::is_attribution(&join(&lines[..length]))).then_some(length)
}

fn has_headers(lines: &[Line]) -> bool {
    let texts = || lines.iter().take(HEADER_LINES).map(|line| line.text);
    // GMX puts the date above the sender, and Yandex the recipient and the subject above an attribution.
    let leading = texts().take_while(|text| cues::is_header_other_than_sender(text)).count();
    cues::are_mail_headers(texts(), leading) || (leading > 1 && attribution(&lines[leading..]).is_some())
}

fn marked_quote(lines: &[Line]) -> Option<(usize, SpanKind)> {
    has_quote_mark(lines[0].text).then(|| (marked_run(lines), SpanKind::Quoted))
}

/// `>5 people`, `>= 3` and `>_<` quote nobody.
fn has_quote_mark(text: &str) -> bool {
    text.strip_prefix('>')
        .is_some_and(|rest| !rest.starts_with(|next: char| next.is_numeric() || "=_.:".contains(next)))
}

/// The first line and the marked ones directly below it.
fn marked_run(lines: &[Line]) -> usize {
    1 + lines.windows(2).take_while(|pair| pair[0].touches(&pair[1]) && pair[1].text.starts_with('>')).count()
}

fn signature(lines: &[Line]) -> Option<(usize, SpanKind)> {
    let ends_at = |at: &usize| {
        lines.get(*at).is_none_or(|line| has_quote_mark(line.text) || introduced_quote(&lines[*at..]).is_some())
    };
    let length = match lines[0].text {
        "--" if lines[0].has_trailing_space => (1..).find(ends_at)?,
        "--" => (1..=SIGNATURE_LINES + 1).find(ends_at).filter(|length| {
            let fits = |text: &str| text.chars().nth(SIGNATURE_LINE_CHARS).is_none() || cues::is_device_signature(text);
            lines[1..*length].iter().all(|line| fits(line.text))
        })?,
        text => Some(1).filter(|at| (ends_at(at) || lines[1].text == "--") && cues::is_device_signature(text))?,
    };
    Some((length, SpanKind::Signature))
}
