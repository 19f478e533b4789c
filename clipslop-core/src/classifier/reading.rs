//! Scores one clause as a note to the assistant: by its verb, by the verb's object, and by whom it addresses.

use super::clauses::Break;
use super::words::Role::{self, *};
use super::words::{Roles, Tagged, Token};
use super::{CONTENT_WORDS, Evidence, leaning};

/// The score of a note that is run without asking.
pub const SURE: i32 = 4;
/// A tie with the note on top.
pub const LIKELY: i32 = 3;
/// A tie, with the note on top only when nothing else is in the text.
pub const POSSIBLE: i32 = 2;

const VERBS: &[Role] = &[Edit, Act, Tell, Change, Errand];
const VERB_SCORES: [(Role, i32, &str); 4] =
    [(Edit, 4, "edit-verb"), (Act, 4, "speech-act"), (Tell, 2, "telling-verb"), (Change, 1, "change-verb")];
const WORDING: &[Role] = &[Style, Language, Craft];
/// What may stand before a verb that gives an order.
const BEFORE_VERB: &[Role] = &[Lead, Request, Want, Not, Joiner, Style, Quality, Degree, Language, This, Them];
const NOTE_WORDS: &[Role] = &[Edit, Act, Tell, Change, Craft, Text, Glue];
/// What starts the words that an order passes on: "tell him | that we are closed".
const STARTS_CONTENT: &[Role] = &[That, Writer, Want, Statement];
const PROSE: &[Role] = &[Writer, Reader, Me, Statement, Inflected, Social, When, Time, Errand];

pub fn read(clauses: &[Tagged]) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    for clause in clauses {
        let follows_note = readings.last().is_some_and(|previous| previous.continues_note && !previous.is_filler);
        readings.push(read_clause(clause, follows_note));
    }
    readings
}

fn read_clause(clause: &Tagged, follows_note: bool) -> Reading {
    let tokens = &clause.tokens[..];
    let roles = Roles::of(tokens);
    let order = verb_in(tokens).map(|verb| order(tokens, verb));
    let has_verb = order.is_some();
    let (mut evidence, content) = order.unwrap_or_else(|| (fragment(tokens), 0));
    evidence.add(has_verb && clause.is_question && !roles.has(Request), -2, "question");

    let starts_with_capital = tokens.first().is_some_and(|first| first.is_capitalized);
    let is_filler = tokens.iter().all(|token| token.is_number || token.roles.any(&[Lead, Joiner]));
    let is_prose = tokens.iter().any(|token| token.roles.any(PROSE) && !token.roles.has(Lead));
    let is_afterthought = follows_note && (roles.has(Not) || clause.after == Break::Comma);
    let is_graded = tokens.first().is_some_and(|first| first.roles.has(Degree));
    let shapes_text = is_graded || roles.any(WORDING) || roles.has(Quality);
    let qualifies = !is_prose && tokens.len() <= 5 && (is_afterthought || shapes_text);
    let is_second_order = has_verb && evidence.score > 0;
    let mut continues_note = is_filler || qualifies || is_second_order || evidence.score >= POSSIBLE;
    let is_run_on = !continues_note && ends_in_note(tokens);
    if is_run_on {
        evidence = Evidence { score: LIKELY, signals: vec!["run-on-note"] };
        continues_note = true;
    }
    // "… -> note to his teacher": what is set off needs only a hint of writing.
    let is_hinted = match clause.after {
        Break::Mark => roles.has(Text) || roles.has(Quality) || roles.any(WORDING),
        Break::Aside => names_style(roles) || roles.any(&[Language, Edit]),
        _ => false,
    };
    if is_hinted && evidence.score < POSSIBLE && tokens.len() <= 8 && !roles.any(&[Reader, Writer, Social]) {
        evidence = Evidence { score: POSSIBLE, signals: vec!["set-off-words"] };
        continues_note = true;
    }
    let is_about_text = roles.any(&[This, Text]) || unlisted_in(tokens) == 0;
    let finds_fault = roles.any(&[Sounds, Craft]) || (names_style(roles) && is_about_text);
    let length = words_in(tokens, |token| !token.is_number);
    let has_foreign_word = tokens.iter().any(|token| token.is_foreign && !token.is_capitalized);
    Reading {
        after: clause.after,
        roles,
        length,
        content: match has_verb {
            _ if is_run_on => length,
            true => content,
            false => unlisted_in(tokens).saturating_sub(1) * 2,
        },
        leaning: leaning::of(clause),
        has_verb,
        is_filler,
        is_opener: matches!(tokens, [only] if only.roles.has(Opener)),
        continues_note,
        starts_with_capital,
        is_about_wording: roles.any(WORDING)
            || names_style(roles)
            || roles.has(Edit)
            || (roles.has(Change) && roles.has(This)),
        is_complaint: !has_verb && finds_fault && !roles.any(&[Reader, Me, Writer, Time]),
        is_all_note_words: tokens.iter().all(is_note_word),
        speaks_to_reader: roles.any(PROSE),
        known: if has_foreign_word { 0 } else { words_in(tokens, |token| !token.roles.is_empty()) },
        evidence,
    }
}

/// What one clause says about its addressee.
pub struct Reading {
    pub after: Break,
    pub roles: Roles,
    pub evidence: Evidence,
    /// In words, numbers aside.
    pub length: usize,
    /// How many of them we know, by entry or by ending.
    pub known: usize,
    /// The weight, in words, of what an order passes on to the reader.
    pub content: usize,
    /// How far its words, in any order, lean towards a note.
    pub leaning: i32,
    pub has_verb: bool,
    /// "Please", "ok", the number of a list item.
    pub is_filler: bool,
    /// "Briefly", with nothing else in the clause.
    pub is_opener: bool,
    /// Whether the clause can be part of a note, though it may not make one: "don't admit fault".
    pub continues_note: bool,
    pub starts_with_capital: bool,
    pub is_about_wording: bool,
    /// Whether it may say what is wrong with a text: "this sounds angry".
    pub is_complaint: bool,
    pub is_all_note_words: bool,
    pub speaks_to_reader: bool,
}

/// Where the verb is, if the clause gives an order.
fn verb_in(tokens: &[Token]) -> Option<usize> {
    let mut opening = tokens.iter().map(|token| token.roles);
    let first = opening.position(|roles| roles.any(VERBS) || !(roles.any(BEFORE_VERB) || roles.any(&[Craft, Text])))?;
    if tokens[first].roles.any(VERBS) {
        return (!is_noun(tokens, first)).then_some(first);
    }
    let last = tokens.iter().rposition(|token| !token.roles.has(Lead))?;
    let has_subject = Roles::of(&tokens[..last]).any(&[Writer, Statement, Inflected]);
    (tokens[last].roles.has(Final) && tokens[last].roles.any(VERBS) && !has_subject).then_some(last)
}

/// Whether a word that looks like an imperative is the subject: "Fix is deployed", "Reply all was a mistake".
fn is_noun(tokens: &[Token], verb: usize) -> bool {
    let can_be_noun = tokens[verb].roles.has(Text);
    let is_described = verb > 0 && tokens[verb - 1].roles.any(&[Quality, This]);
    let mut subject = tokens[verb + 1..].iter().take(if can_be_noun || is_described { 5 } else { 1 });
    let ends_subject = subject.find(|token| token.roles.any(&[Statement, That, Writer, Them, This, Style, Joiner]));
    let has_predicate = ends_subject.is_some_and(|token| token.roles.has(Statement) && !token.roles.has(Writer));
    let has_participle = tokens.get(verb + 1).is_some_and(|next| next.roles.has(Inflected));
    (has_predicate && tokens[verb].words == 1 && !tokens[verb].roles.has(Them))
        || (can_be_noun && (is_described || has_participle))
}

/// The evidence in a clause that gives an order, and the weight of the content that it carries.
fn order(tokens: &[Token], verb: usize) -> (Evidence, usize) {
    let starts_content = |token: &Token| token.roles.any(STARTS_CONTENT);
    let end = tokens[verb + 1..].iter().position(starts_content).map_or(tokens.len(), |offset| verb + 1 + offset);
    let (head, content) = tokens.split_at(end);
    let (roles, content_roles) = (Roles::of(head), Roles::of(content));
    // Of "read it and decline", the more telling verb counts.
    let joined = head.windows(2).filter(|pair| pair[0].roles.has(Joiner)).map(|pair| pair[1]);
    let verbs = Roles::of(&joined.chain([head[verb]]).collect::<Vec<_>>());
    let objects = Roles::of(&[&head[..verb], &head[verb + 1..]].concat());
    let speaks = verbs.any(&[Act, Tell]);

    let mut evidence = Evidence::default();
    let kind = VERB_SCORES.into_iter().find(|(role, ..)| verbs.has(*role));
    let (kind, points, signal) = kind.unwrap_or((Errand, -2, "errand-verb"));
    evidence.add(true, points, signal);
    let has_style = names_style(objects) || (kind == Change && content_roles.has(That) && names_style(content_roles));
    evidence.add(has_style, 3, "style");
    evidence.add(!has_style && objects.has(Quality), if kind == Errand { 1 } else { 2 }, "quality");
    let has_manner = objects.has(Manner) && !has_style && !objects.has(Quality) && unlisted_in(head) == 1;
    evidence.add(has_manner && kind != Errand, 1, "manner");
    evidence.add(objects.has(Language), 3, "target-language");
    evidence.add(objects.has(Craft), 3, "writing-term");
    evidence.add(objects.has(Text), 2, "text-object");
    evidence.add(roles.has(This), 1, "points-at-text");
    evidence.add(roles.has(Them) && (speaks || objects.has(Text)), 2, "third-person");
    let reports = speaks && content.first().is_some_and(|first| first.roles.any(&[That, Writer, Want]));
    let is_plain_report = (content_roles.has(That) && unlisted_in(head) == 0) || end == verb + 1;
    evidence.add(reports, if is_plain_report { 2 } else { 1 }, "reported-speech");
    evidence.add(kind == Change && tokens.iter().filter(|token| !token.roles.has(Lead)).count() == 1, 1, "bare-verb");
    // "Expand the sidebar", "Decline in sales was seasonal": nothing but the verb speaks of writing.
    let is_verb_alone = !objects.any(WORDING) && !objects.any(&[Text, This, Them, Quality]);
    evidence.add(is_verb_alone && kind == Edit && unlisted_in(head) > 1, -1, "other-object");
    evidence.add(is_verb_alone && !reports && !content.is_empty() && head[verb].words == 1, -1, "may-be-a-noun");
    evidence.add(kind != Errand && verbs.has(Errand), -2, "errand-verb");
    evidence.add(kind == Change && has_style && !roles.has(This) && unlisted_in(head) > 0, -1, "other-object");

    let is_relayed = roles.has(Them) || kind == Act;
    let is_named = head.get(verb + 1).is_some_and(|next| next.is_capitalized && !next.is_listed);
    evidence.add(is_named && speaks && !has_style, -1, "named-person");
    let is_clear = evidence.score >= SURE && kind != Errand && (kind != Tell || has_style || reports);
    evidence.add(roles.has(Me), -2, "for-the-writer");
    evidence.add(roles.has(Reader), -3, "addresses-reader");
    evidence.add(content_roles.has(Reader) && !roles.has(Them) && !has_style, -2, "about-the-reader");
    evidence.add(roles.has(When), if is_relayed { -1 } else { -2 }, "condition");
    evidence.add(roles.has(Time) && !is_relayed && kind != Tell, -2, "deadline");
    evidence.add(roles.has(Time) && !is_relayed && kind == Tell, -1, "deadline");
    let is_request = roles.has(Request) && !has_style && !objects.any(WORDING);
    evidence.add(is_request && (kind != Edit || unlisted_in(head) > 0), -1, "plain-request");
    evidence.add(Roles::of(&head[..verb]).has(Not) && !objects.any(WORDING), -1, "negated");
    // A pronoun against a clear note is a conflict, and the user settles it.
    evidence.add(is_clear && evidence.score < POSSIBLE, POSSIBLE - evidence.score, "conflict");
    // A colleague, too, can be told to pass a word on, to use a language, or to "fix typo in readme".
    let shapes_text = has_style || objects.any(&[Craft, Text, Quality]);
    let is_errand_like = kind == Tell && roles.has(Them);
    let is_sentence = tokens[0].is_capitalized && (kind == Tell || unlisted_in(tokens) > 0);
    evidence.cap(speaks && kind != Edit && !shapes_text && (is_errand_like || is_sentence), LIKELY, "may-ask-a-person");
    let names_a_thing = match kind {
        Edit => unlisted_in(head) > 0 && head[verb].words == 1 && !objects.any(&[Text, Quality, Craft]),
        _ => unlisted_in(head) > 0 || (objects.has(Craft) && objects.has(Text)),
    };
    let is_elsewhere = names_a_thing && !has_style && !objects.any(&[This, Them]);
    evidence.cap(!speaks && is_elsewhere, LIKELY, "may-be-a-task");
    evidence.cap(verbs.has(Errand), if roles.has(Them) { LIKELY } else { POSSIBLE }, "errand");
    // "I want to apologise" is itself the apology.
    evidence.cap(roles.has(Want) && !has_style && !objects.any(WORDING), POSSIBLE, "own-wish");

    let is_fact = |token: &&Token| token.roles.has(Time) || (token.is_number && !roles.has(Craft));
    let facts = tokens.iter().filter(is_fact).count();
    // "So that it sounds less rude" describes the result and passes nothing on.
    let describes_result = !speaks && (content_roles.any(&[Style, Quality, Craft]) || content.len() < 7);
    let carries_meaning = |token: &&Token| !token.roles.any(&[That, Not, Glue]);
    let passed_on = if describes_result { 0 } else { content.iter().filter(carries_meaning).count() };
    // Reported speech in words of its own is content, however few they are.
    let own_words = if reports && (unlisted_in(content) > 2 || (passed_on > 3 && content_roles.has(That))) {
        CONTENT_WORDS
    } else {
        0
    };
    (evidence, passed_on + own_words + 3 * facts + unlisted_in(head).saturating_sub(3) * 2)
}

/// The evidence in a clause with no verb that we know: "shorter", "same in Spanish", "I need a polite reply".
fn fragment(tokens: &[Token]) -> Evidence {
    let mut evidence = Evidence::default();
    let roles = Roles::of(tokens);
    let opening = tokens.iter().find(|token| !token.roles.any(&[Lead, This]));
    let wants_text = opening.is_some_and(|first| first.roles.has(Want)) && roles.has(Text);
    let end = tokens.iter().position(|token| token.roles.has(That)).filter(|_| roles.any(&[Text, Style]));
    let head = &tokens[..end.unwrap_or(tokens.len())];
    let is_prose = |token: &Token| token.roles.any(PROSE) && !token.roles.has(Lead);
    let is_excused = |token: &Token| wants_text && !token.roles.any(&[Reader, Time, When]);
    // In "a polite thank you", a courtesy is the name of a text.
    let is_named = |at: usize| head[at].roles.has(Social) && Roles::of(&head[..at]).has(Style);
    if head.iter().enumerate().any(|(at, token)| is_prose(token) && !is_excused(token) && !is_named(at)) {
        return evidence;
    }
    let roles = Roles::of(head);
    let is_graded = roles.has(Degree) || roles.has(Not);
    evidence.add(names_style(roles), 4, "style");
    evidence.add(roles.has(Language), 4, "target-language");
    evidence.add(roles.has(Craft), if is_graded || roles.has(Quality) { 4 } else { 2 }, "writing-term");
    evidence.add(roles.has(Quality) && roles.any(&[Text, Style]), if wants_text { 2 } else { 3 }, "quality");
    evidence.add(wants_text, 2, "wants-text");
    evidence.add(roles.has(Text) && roles.any(WORDING), 1, "text-object");
    let unlisted = unlisted_in(head);
    evidence.add(evidence.score > 0 && unlisted > 0 && !wants_text, -(unlisted as i32), "other-words");
    evidence.cap(unlisted > 1 && !wants_text, LIKELY, "other-words");
    evidence.cap(unlisted > 0 && tokens[0].is_capitalized && !wants_text, POSSIBLE, "may-be-a-title");
    // "Cover letter for this job" names a text, but so might a heading, and "I need a quick answer" is a message.
    let names_text = Roles::of(&head[..head.len().min(3)]).has(Text) && roles.any(&[This, Them, Craft, Glue]);
    let points = if roles.has(This) || end.is_some() { LIKELY } else { POSSIBLE };
    evidence.add((names_text || wants_text) && evidence.score < points, points - evidence.score, "names-a-text");
    evidence.cap(wants_text && !names_style(roles) && !roles.has(This), LIKELY, "own-wish");
    // "Less bureaucratese", "zingier": the form of a style, in a word that we lack.
    let is_graded = head.first().is_some_and(|first| first.roles.has(Degree) && !first.is_capitalized);
    let has_form = (is_graded && (1..=2).contains(&unlisted)) || (roles.has(Manner) && unlisted == 1);
    evidence.add(has_form && head.len() <= 4 && evidence.score < POSSIBLE, POSSIBLE - evidence.score, "manner");
    // "Roast him": an unknown first word with a third person for its object is likely a verb.
    let is_order = matches!(head, [first, second, ..] if first.roles.is_empty() && second.roles.has(Them));
    evidence.add(is_order, 2, "third-person");
    evidence
}

/// Whether a note follows its material with no punctuation between: "cant come today make it polite".
fn ends_in_note(tokens: &[Token]) -> bool {
    let last_other = tokens.iter().rposition(|token| !is_note_word(token)).map_or(0, |at| at + 1);
    (last_other.max(3)..tokens.len()).any(|verb| {
        let governor = tokens[..verb].iter().rfind(|token| !token.roles.any(&[Lead, Not]));
        let is_governed = governor.is_none_or(|token| token.roles.any(&[Writer, Reader, Statement, Glue, Joiner]));
        tokens[verb].roles.any(&[Edit, Act, Tell, Change]) && !is_governed && order(&tokens[verb..], 0).0.score > SURE
    })
}

/// "Politely", "less harsh".
pub fn names_style(roles: Roles) -> bool {
    roles.has(Style) || (roles.has(Quality) && roles.has(Degree))
}

fn is_note_word(token: &Token) -> bool {
    token.is_number || token.roles.any(BEFORE_VERB) || token.roles.any(NOTE_WORDS)
}

fn unlisted_in(tokens: &[Token]) -> usize {
    words_in(tokens, |token| !token.is_listed && !token.is_number)
}

fn words_in(tokens: &[Token], counts: impl Fn(&Token) -> bool) -> usize {
    tokens.iter().filter(|token| counts(token)).map(|token| token.words).sum()
}
