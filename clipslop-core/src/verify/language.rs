//! Whether the draft is in the language it should be in. When unsure, it is.

use std::collections::HashSet;
use std::sync::LazyLock;

use lingua::{IsoCode639_1, Language, LanguageDetector, LanguageDetectorBuilder};

use super::chrome::messages;
use super::prose::{Sentence, sentences};
use super::request::{Request, names_language};
use super::{Check, Evidence, Warning};
use crate::lexicon::{Tokens, fold};

/// In letters. `Merci!` and `OK, thanks` are at home in any conversation.
const SHORTEST_JUDGED: usize = 14;
/// Shorter sentences are judged together with the next, because a few letters fit many languages.
const SHORTEST_ALONE: usize = 24;
/// A language with this share of the conversation is one of its languages.
const CONVERSATION_SHARE: f64 = 0.2;
/// A draft is held when this share of it is foreign.
const FOREIGN_SHARE: f64 = 0.4;
/// How many times likelier than every expected language another must be, for a sentence to be foreign.
const FOREIGN_ODDS: f64 = 4.0;
/// A language that scores this share of the best one cannot be told from it.
const CLOSE_SECOND: f64 = 0.6;
/// A language with this share of a text's telltale words carries its grammar.
const HOST_SHARE: f64 = 0.75;
/// Of each part of the conversation, only this much next to the field tells the language to answer in.
const NEAREST_BYTES: usize = 1500;
/// The detector is sure long before this, and its time grows with the square of a word's length.
const LONGEST_SAMPLE_BYTES: usize = 240;
/// Letters of languages that the detector may lack, which it would take for one of its own at random.
const UNFAMILIAR_LETTERS: &str = "čřěůğşıőűșțđðþāēīūėįųơưạảђјљњћџўқғң";

static DETECTOR: LazyLock<LanguageDetector> = LazyLock::new(|| LanguageDetectorBuilder::from_all_languages().build());

pub fn check(draft: &Tokens, evidence: &Evidence, fixed: Option<&str>) -> Option<Warning> {
    let written = sentences(draft);
    if weight(&written) < SHORTEST_JUDGED {
        return None;
    }
    let evident = evident_languages(&written, 1.0 - FOREIGN_SHARE);
    let hint = Request::read(evidence.hint).without_topics_of(draft);
    let (mut expected, reason) = match fixed {
        _ if !hint.demanded.is_empty() => (known(hint.demanded.iter().copied())?, "you asked for"),
        Some(code) => (known([code])?, "this workflow writes"),
        None if hint.translates && hint.mentioned.is_empty() => return None,
        None => (context_languages(evidence, &evident, &written)?, "the conversation is in"),
    };
    let wanted = name(*expected.first()?);
    if evident.iter().any(|language| expected.contains(language)) {
        return None;
    }
    expected.extend(known(also_allowed(&hint, evidence)?)?);
    if hint.demanded.is_empty() && fixed.is_none() && keeps_words_of(evidence.selection, &written) {
        return None;
    }
    let found = name(foreign_language(written, &expected)?);
    Some(Warning { check: Check::Language, message: format!("The draft is in {found}, but {reason} {wanted}.") })
}

/// Loads the detector's models, so that the first verdict does not wait for them.
pub fn warm_up() {
    for sample in ["a short line of plain words", "просто короткая строка"] {
        DETECTOR.compute_language_confidence_values(sample);
    }
}

/// The English name of a language code such as `fi`, `no` or `pt-BR`.
pub fn language_name(code: &str) -> Option<&'static str> {
    const NAMES: &str = "ar Arabic,bg Bulgarian,ca Catalan,cs Czech,da Danish,de German,el Greek,en English,\
        es Spanish,et Estonian,fa Persian,fi Finnish,fr French,he Hebrew,hi Hindi,hr Croatian,hu Hungarian,\
        id Indonesian,is Icelandic,it Italian,ja Japanese,ko Korean,lt Lithuanian,lv Latvian,nb Norwegian,nl Dutch,\
        nn Norwegian Nynorsk,pl Polish,pt Portuguese,ro Romanian,ru Russian,sk Slovak,sl Slovenian,sr Serbian,\
        sv Swedish,th Thai,tr Turkish,uk Ukrainian,vi Vietnamese,zh Chinese";
    let code = primary_code(code);
    NAMES.split(',').filter_map(|row| row.split_once(' ')).find(|(known, _)| *known == code).map(|(_, name)| name)
}

fn primary_code(code: &str) -> String {
    let primary = code.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    if primary == "no" { "nb".to_owned() } else { primary }
}

fn name(language: Language) -> String {
    language_name(&language.iso_code_639_1().to_string()).map_or_else(|| language.to_string(), str::to_owned)
}

/// None if the detector lacks any of them.
fn known<'a>(codes: impl IntoIterator<Item = &'a str>) -> Option<Vec<Language>> {
    let language = |code| Some(Language::from_iso_code_639_1(&primary_code(code).parse::<IsoCode639_1>().ok()?));
    codes.into_iter().map(language).collect()
}

/// Languages that a hint, a selected instruction or a translating workflow names. None stands for any language.
fn also_allowed(hint: &Request, evidence: &Evidence) -> Option<Vec<&'static str>> {
    let mut codes = hint.mentioned.clone();
    if hint.demanded.is_empty() {
        // A language that the conversation names is its topic.
        let is_topic = |code| evidence.conversation.iter().any(|text| names_language(&Tokens::new(text), code));
        codes.extend(hint.alluded.iter().copied().filter(|code| known([*code]).is_some() && !is_topic(*code)));
        // Only the person's own selection can instruct.
        let own = Request::read(if evidence.own_text.contains(evidence.selection) { evidence.selection } else { "" });
        if own.translates && own.named().next().is_none() {
            return None;
        }
        codes.extend(own.named());
        let standing = evidence.trusted.iter().flat_map(|text| text.lines()).map(Request::read);
        codes.extend(standing.filter(|request| request.translates).flat_map(|request| request.demanded));
    }
    Some(codes)
}

/// The languages of the conversation and of the person's own text, the main one first. None if they cannot be told.
fn context_languages(evidence: &Evidence, evident: &[Language], written: &[Sentence]) -> Option<Vec<Language>> {
    let read = |text: &str| sentences(&Tokens::new(text));
    let nearest = evidence.conversation.iter().enumerate().map(|(position, text)| match position {
        0 => &text[text.ceil_char_boundary(text.len().saturating_sub(NEAREST_BYTES))..],
        _ => &text[..text.floor_char_boundary(NEAREST_BYTES)],
    });
    let conversation: Vec<Sentence> = read(&messages(&nearest.collect::<Vec<_>>().join("\n")));
    let own =
        [evidence.own_text, evidence.selection].map(|text| read(&text[..text.floor_char_boundary(NEAREST_BYTES)]));
    let [own_text, selection] = own;
    let references = [conversation, own_text, selection];
    // Most drafts are settled here, by telltale words, and never load the detector.
    let is_shared =
        |part: &Vec<Sentence>| evident_languages(part, CONVERSATION_SHARE).iter().any(|one| evident.contains(one));
    if references.iter().any(is_shared) {
        return Some(evident.to_vec());
    }
    let is_unfamiliar =
        |part: &[Sentence]| part.iter().any(|one| one.words.contains(|letter| UNFAMILIAR_LETTERS.contains(letter)));
    if is_unfamiliar(written) && references.iter().any(|part| is_unfamiliar(part)) {
        return None;
    }
    // A column of names and labels is no conversation.
    let is_prose = |sentence: &Sentence| sentence.weight >= SHORTEST_JUDGED || !sentence.hinted.is_empty();
    let is_enough = references.iter().any(|part| weight(part) >= SHORTEST_JUDGED && part.iter().any(is_prose));
    is_enough.then(|| {
        references.into_iter().fold(Vec::new(), |found, part| [found.clone(), main_languages(part, &found)].concat())
    })
}

/// A rewrite made mostly of the selection's own words is in its language, however hard that is to tell from notes.
fn keeps_words_of(selection: &str, written: &[Sentence]) -> bool {
    let selection = Tokens::new(selection);
    let own: HashSet<&str> = (0..selection.len()).map(|index| selection.folded(index)).collect();
    let words = written.iter().flat_map(|sentence| sentence.words.split_whitespace());
    let kept: usize = words.filter(|word| own.contains(&*fold(word))).map(|word| word.chars().count()).sum();
    kept as f64 > weight(written) as f64 * (1.0 - FOREIGN_SHARE)
}

fn weight(sentences: &[Sentence]) -> usize {
    sentences.iter().map(|sentence| sentence.weight).sum()
}

fn evident_languages(sentences: &[Sentence], share: f64) -> Vec<Language> {
    let votes = sentences.iter().filter_map(|sentence| Some((*known(sentence.evident)?.first()?, sentence.weight)));
    with_share(votes, weight(sentences) as f64 * share)
}

/// A sentence votes for each language that it could well be in, and that fits it better than those found so far.
fn main_languages(mut sentences: Vec<Sentence>, found: &[Language]) -> Vec<Language> {
    // Short lines are mostly names and the app's own labels, so they count only where there is little else.
    if sentences.iter().any(|sentence| sentence.weight >= SHORTEST_ALONE) {
        sentences.retain(|sentence| sentence.weight >= SHORTEST_JUDGED || sentence.evident.is_some());
    }
    let least = weight(&sentences) as f64 * CONVERSATION_SHARE;
    // The detector is slow, and one telltale word is enough for a language that other sentences have shown.
    let shown: HashSet<&str> = sentences.iter().filter_map(|sentence| sentence.evident).collect();
    for sentence in &mut sentences {
        let is_unanimous = |code: &&str| shown.contains(code) && sentence.hinted.iter().all(|hinted| hinted == code);
        sentence.evident = sentence.hinted.first().copied().filter(is_unanimous).or(sentence.evident);
    }
    let host = host_of_jargon(&sentences);
    let votes = merged(sentences).into_iter().flat_map(|sentence| {
        let mut scores = scores(&sentence);
        scores.iter_mut().filter(|(language, _)| *language == Language::English).for_each(|(language, _)| {
            *language = host.unwrap_or(*language);
        });
        let best = scores.first().map_or(0.0, |(_, score)| *score);
        let bar = (best * CLOSE_SECOND).max(best_among(&scores, found) / CLOSE_SECOND);
        let likely = scores.into_iter().take_while(move |(_, score)| *score > bar);
        likely.map(move |(language, _)| (language, sentence.weight))
    });
    with_share(votes, least)
}

/// Jargon borrows English nouns but not English grammar, so text whose telltale words are of another language is in it.
fn host_of_jargon(sentences: &[Sentence]) -> Option<Language> {
    let hinted = known(sentences.iter().flat_map(|sentence| sentence.hinted.iter().copied()))?;
    let least = (hinted.len() as f64 * HOST_SHARE).max(2.0);
    let host = *with_share(hinted.into_iter().map(|language| (language, 1)), least).first()?;
    sentences.iter().all(|sentence| sentence.evident != Some("en")).then_some(host)
}

/// The language that the foreign part of a draft is in, if that part is large.
fn foreign_language(written: Vec<Sentence>, expected: &[Language]) -> Option<Language> {
    let least = weight(&written) as f64 * FOREIGN_SHARE;
    let foreign = merged(written).into_iter().filter_map(|sentence| {
        let scores = scores(&sentence);
        let (language, best) = *scores.first()?;
        // Loan words mislead the detector, so a telltale word of an expected language raises the bar.
        let hinted = known(sentence.hinted.iter().copied()).unwrap_or_default();
        let is_doubted = !hinted.contains(&language) && hinted.iter().any(|one| expected.contains(one));
        let odds = if is_doubted { FOREIGN_ODDS * FOREIGN_ODDS } else { FOREIGN_ODDS };
        let is_jargon = is_doubted && language == Language::English;
        (!is_jargon && best > best_among(&scores, expected) * odds).then_some((language, sentence.weight))
    });
    let foreign: Vec<(Language, usize)> = foreign.collect();
    let total: usize = foreign.iter().map(|(_, weight)| weight).sum();
    with_share(foreign.into_iter(), 0.0).first().copied().filter(|_| total as f64 >= least && total >= SHORTEST_JUDGED)
}

fn best_among(scores: &[(Language, f64)], languages: &[Language]) -> f64 {
    scores.iter().find(|(language, _)| languages.contains(language)).map_or(0.0, |(_, score)| *score)
}

/// The likeliest language first.
fn scores(sentence: &Sentence) -> Vec<(Language, f64)> {
    match known(sentence.evident).as_deref() {
        Some([language]) => vec![(*language, 1.0)],
        _ => DETECTOR.compute_language_confidence_values(
            &sentence.words[..sentence.words.floor_char_boundary(LONGEST_SAMPLE_BYTES)],
        ),
    }
}

fn merged(sentences: Vec<Sentence>) -> Vec<Sentence> {
    let belong_together = |one: &Sentence, other: &Sentence| {
        one.weight.min(other.weight) < SHORTEST_ALONE && one.evident.or(other.evident).is_none()
    };
    let mut groups: Vec<Sentence> = Vec::new();
    for sentence in sentences {
        match groups.last_mut() {
            Some(last) if belong_together(last, &sentence) => {
                last.words += &sentence.words;
                last.weight += sentence.weight;
                last.hinted.extend(sentence.hinted);
            }
            _ => groups.push(sentence),
        }
    }
    groups
}

/// The languages whose votes weigh at least `least`, heaviest first.
fn with_share(votes: impl Iterator<Item = (Language, usize)>, least: f64) -> Vec<Language> {
    let mut totals: Vec<(Language, usize)> = Vec::new();
    for (language, weight) in votes {
        match totals.iter_mut().find(|(counted, _)| *counted == language) {
            Some((_, total)) => *total += weight,
            None => totals.push((language, weight)),
        }
    }
    totals.sort_by_key(|(_, total)| usize::MAX - total);
    totals.into_iter().filter(|(_, total)| *total as f64 >= least).map(|(language, _)| language).collect()
}
