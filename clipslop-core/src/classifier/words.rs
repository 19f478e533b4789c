//! Gives each word its roles, from the `classifier.words` section of the language files.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::clauses::{Break, Clause, is_in_word};
use crate::lexicon::{self, fold};

/// Tags each clause in the language that knows most of it, since a note and its material often differ in language.
pub fn tag(clauses: &[Clause]) -> Vec<Tagged> {
    let versions: Vec<Vec<Version>> = clauses.iter().map(|clause| in_each_language(&clause.words)).collect();
    let known_overall = |language: usize| versions.iter().map(|clause| clause[language].known_letters).sum::<usize>();
    let known_overall: Vec<usize> = (0..INDEX.alphabets.len()).map(known_overall).collect();
    let mut tagged: Vec<Tagged> = Vec::new();
    for (clause, versions) in clauses.iter().zip(versions) {
        let best = versions.into_iter().zip(&known_overall).max_by_key(|(version, overall)| {
            // The rest of the text settles a near thing, such as a name that is a word somewhere else.
            let support = (**overall - version.known_letters).min(24) / 4;
            let is_spelled_right = version.tokens.iter().all(|token| !token.is_foreign);
            let has_roles = !Roles::of(&version.tokens).is_empty();
            (version.known_letters > 0, version.known_letters + support, **overall, is_spelled_right, has_roles)
        });
        let tokens = best.map(|(version, _)| version.tokens).unwrap_or_default();
        // Many languages put a comma before a subordinate clause, which still belongs to its verb.
        let is_subordinate = tokens.first().is_some_and(|first| first.roles.any(&[Role::That, Role::When]));
        match tagged.last_mut() {
            Some(previous) if is_subordinate && clause.after == Break::Comma => previous.tokens.extend(tokens),
            _ => tagged.push(Tagged { after: clause.after, is_question: clause.is_question, tokens }),
        }
    }
    tagged
}

/// What a word does in a clause. Each role heads rows of `[classifier.words]`; `docs/classifier.md` describes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Edit,
    Act,
    Tell,
    Change,
    Errand,
    Final,
    Lead,
    Request,
    Want,
    Not,
    Style,
    Quality,
    Degree,
    Manner,
    Language,
    Craft,
    Text,
    This,
    Them,
    That,
    Me,
    Writer,
    Reader,
    Statement,
    Inflected,
    Social,
    Opener,
    Sounds,
    When,
    Time,
    Joiner,
    Glue,
    Native,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Roles(u64);

impl Roles {
    pub fn of(tokens: &[Token]) -> Self {
        Self(tokens.iter().fold(0, |roles, token| roles | token.roles.0))
    }

    pub fn has(self, role: Role) -> bool {
        self.0 & (1 << role as u32) != 0
    }

    pub fn any(self, roles: &[Role]) -> bool {
        roles.iter().any(|role| self.has(*role))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

pub struct Tagged {
    pub after: Break,
    pub is_question: bool,
    pub tokens: Vec<Token>,
}

/// A word, or a listed phrase.
#[derive(Debug, Clone, Copy, Default)]
pub struct Token {
    pub roles: Roles,
    pub words: usize,
    pub is_listed: bool,
    pub is_number: bool,
    pub is_capitalized: bool,
    /// Unlisted, and spelled with a letter that the clause's language lacks.
    pub is_foreign: bool,
}

struct Version {
    tokens: Vec<Token>,
    known_letters: usize,
}

fn in_each_language(words: &[String]) -> Vec<Version> {
    let folded: Vec<String> = words.iter().map(|word| fold(word)).collect();
    let found: Vec<_> = (0..words.len()).map(|at| matches(&folded[at..], words[at].is_ascii())).collect();
    let version = |(language, (_, alphabet)): (usize, &(&str, &str))| {
        let mut version = Version { tokens: Vec::new(), known_letters: 0 };
        let mut at = 0;
        while let Some(word) = words.get(at) {
            let candidates = || found[at].iter().filter(|(entry, _)| entry.language == language);
            // "Kurz" is itself before it is "kürz" without its accent.
            let rank = |(entry, fit): &(&Entry, Fit)| {
                (entry.words.len(), *fit, entry.words[0].len(), entry.is_unaccented == word.is_ascii())
            };
            let best = candidates().map(rank).max();
            let roles = candidates().filter(|found| Some(rank(found)) == best);
            let (length, fit) = best.map_or((1, Fit::Ending), |(length, fit, ..)| (length, fit));
            let is_listed = fit > Fit::Ending;
            let is_strange = |letter: char| letter.is_alphabetic() && !alphabet.contains(letter);
            version.tokens.push(Token {
                roles: Roles(roles.fold(0, |roles, (entry, _)| roles | 1 << entry.role as u32)),
                words: length,
                is_listed,
                is_number: word.starts_with(char::is_numeric),
                is_capitalized: word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase),
                is_foreign: !is_listed && !word.is_ascii() && word.to_lowercase().contains(is_strange),
            });
            let letters: usize = words[at..at + length].iter().map(|word| word.chars().count()).sum();
            version.known_letters += match fit {
                Fit::Ending => 0,
                Fit::Typo => letters / 2,
                Fit::Stem => letters - 1,
                Fit::Exact => letters,
            };
            at += length;
        }
        version
    };
    INDEX.alphabets.iter().enumerate().map(version).collect()
}

/// How an entry fits, from the loosest to the closest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Ending,
    Typo,
    Stem,
    Exact,
}

/// The entries of any language that fit the start of `words`.
fn matches(words: &[String], is_unaccented: bool) -> Vec<(&'static Entry, Fit)> {
    let word = &words[0];
    let mut found = Vec::new();
    // A slip in the second letter, as in "mkae", moves the right one to third place.
    let start = start_of(word);
    let slipped = word.chars().nth(2).map(|third| [start[0], third]).filter(|slipped| *slipped != start);
    for entry in [Some(start), slipped].into_iter().flatten().flat_map(|start| INDEX.shelf(start)) {
        let Some((last, leading)) = entry.words.split_last() else { continue };
        let Some(written) = words.get(leading.len()).filter(|_| words.starts_with(leading)) else { continue };
        let fit = match entry.is_stem {
            // People leave accents out but do not add them: "corrigé" is not "corrige".
            _ if entry.is_unaccented && !is_unaccented && !entry.is_stem => continue,
            true if written.starts_with(last) => Fit::Stem,
            false if written == last => Fit::Exact,
            _ if leading.is_empty() && entry.forgives_typos && is_typo(written, entry) => Fit::Typo,
            _ => continue,
        };
        found.push((entry, fit));
    }
    // A word that some language lists is no slip of the hand.
    if found.iter().any(|(_, fit)| *fit == Fit::Exact) {
        found.retain(|(_, fit)| *fit != Fit::Typo);
    }
    let has_ending = |entry: &&Entry| word.strip_suffix(&entry.words[0]).is_some_and(|stem| stem.chars().count() > 2);
    found.extend(INDEX.shelf(ENDINGS).iter().filter(has_ending).map(|entry| (entry, Fit::Ending)));
    found
}

/// One slip, with more kinds of slip allowed as words get longer. A changed ending is grammar, not a slip.
fn is_typo(written: &str, entry: &Entry) -> bool {
    let listed = &entry.words[0];
    if entry.is_stem || written.len().abs_diff(listed.len()) > 2 {
        return false;
    }
    let (length, written_length) = (listed.chars().count(), written.chars().count());
    let ending = if length == written_length { 2 } else { 1 };
    let ends_alike = written.chars().rev().take(ending).eq(listed.chars().rev().take(ending));
    let is_swap = length == written_length && written.chars().all(|letter| listed.contains(letter));
    let is_swap = is_swap && listed.chars().all(|letter| written.contains(letter));
    let shortest = if length == written_length { 8 } else { 6 };
    let is_allowed = (is_swap && length >= 4) || (ends_alike && length >= shortest);
    is_allowed && strsim::osa_distance(written, listed) == 1
}

struct Entry {
    language: usize,
    role: Role,
    words: Vec<String>,
    is_stem: bool,
    is_unaccented: bool,
    forgives_typos: bool,
}

/// The entries that share their first two letters. They are folded on first use, which keeps a cold start short.
#[derive(Default)]
struct Shelf {
    spelled: Vec<(usize, Role, &'static str)>,
    entries: OnceLock<Vec<Entry>>,
}

struct Index {
    /// Each language's code and letters.
    alphabets: Vec<(&'static str, &'static str)>,
    shelves: HashMap<[char; 2], Shelf>,
}

const ENDINGS: [char; 2] = ['*', ' '];

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let alphabets: Vec<_> = lexicon::entries("classifier.letters").collect();
    let mut shelves: HashMap<_, Shelf> = HashMap::new();
    let mut start = String::new();
    for (code, role, spelled) in lexicon::rows("classifier.words") {
        start.clear();
        lexicon::fold_into(&mut start, &spelled[..spelled.ceil_char_boundary(4)]);
        let language = alphabets.iter().position(|(known, _)| *known == code);
        if let (Some(language), Ok(role)) = (language, role.parse()) {
            shelves.entry(start_of(&start)).or_default().spelled.push((language, role, spelled));
        }
    }
    Index { alphabets, shelves }
});

fn start_of(folded: &str) -> [char; 2] {
    let mut letters = folded.chars().take_while(|letter| is_in_word(*letter));
    if folded.starts_with('*') { ENDINGS } else { [(); 2].map(|()| letters.next().unwrap_or(' ')) }
}

impl Index {
    fn shelf(&self, start: [char; 2]) -> &[Entry] {
        let Some(shelf) = self.shelves.get(&start) else { return &[] };
        let entry = |&(language, role, spelled): &(usize, Role, &str)| Entry {
            language,
            role,
            words: spelled.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).map(fold).collect(),
            is_stem: spelled.ends_with('*'),
            is_unaccented: spelled.is_ascii(),
            forgives_typos: matches!(
                role,
                Role::Edit | Role::Act | Role::Tell | Role::Change | Role::Style | Role::Craft
            ),
        };
        shelf.entries.get_or_init(|| shelf.spelled.iter().map(entry).filter(|entry| !entry.words.is_empty()).collect())
    }
}
