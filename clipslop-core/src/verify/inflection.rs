//! Whether two folded words are one name, through case endings or across alphabets.

use std::sync::LazyLock;

use crate::lexicon::{self, fold};
use crate::text::is_cjk;

const VOWELS: [char; 6] = ['a', 'e', 'i', 'o', 'u', 'y'];
/// An ending this long is safe to strip whatever the draft's language; `a` would make Daniela into Daniel.
const SHORTEST_FOREIGN_ENDING: usize = 3;

/// (language, what the stem ends in, what that may become). A plain ending becomes nothing.
type Change = (&'static str, String, String);

static ENDINGS: LazyLock<Vec<Change>> = LazyLock::new(|| {
    lexicon::entries("names.endings").map(|(code, ending)| (code, fold(ending), String::new())).collect()
});
static STEM_CHANGES: LazyLock<Vec<Change>> =
    LazyLock::new(|| lexicon::rows("names.stems").map(|(code, from, to)| (code, fold(from), fold(to))).collect());

pub fn is_same_name(one: &str, other: &str, language: Option<&str>) -> bool {
    if one == other {
        return true;
    }
    let shared = one.chars().zip(other.chars()).take_while(|(left, right)| left == right).count();
    if shared == 0 || shared + 4 < one.chars().count().min(other.chars().count()) {
        return false;
    }
    let others = stems(other, language);
    stems(one, language).iter().any(|stem| others.contains(stem))
}

fn stems(word: &str, language: Option<&str>) -> Vec<String> {
    let applies = |(code, from, _): &&Change| {
        language.is_none_or(|language| language == *code) || from.len() >= SHORTEST_FOREIGN_ENDING || !from.is_ascii()
    };
    let mut forms = vec![word.to_owned(), word.replace("ae", "a").replace("oe", "o").replace("ue", "u")];
    forms.dedup();
    // Finnish weakens the consonant before the last vowel: Pekka, Pekalle.
    let (body, vowel) = word.strip_suffix(VOWELS).map_or((word, ""), |body| word.split_at(body.len()));
    for (_, from, to) in STEM_CHANGES.iter().filter(applies) {
        forms.extend(word.strip_suffix(from).map(|stem| format!("{stem}{to}")));
        forms.extend(body.strip_suffix(from).filter(|_| !vowel.is_empty()).map(|stem| format!("{stem}{to}{vowel}")));
    }
    let stripped = ENDINGS.iter().filter(applies).filter_map(|(_, ending, _)| word.strip_suffix(ending));
    // Three bytes are three Latin letters or two Cyrillic ones.
    forms.extend(stripped.filter(|stem| stem.len() >= 3).map(str::to_owned));
    forms
}

/// Whether the words are in different alphabets and sound alike. Spelling systems differ, so only consonants count.
pub fn is_transliteration(one: &str, other: &str, language: Option<&str>) -> bool {
    let (latin, cyrillic) = match (one.is_ascii(), other.is_ascii()) {
        (true, false) => (one, other),
        (false, true) => (other, one),
        _ => return false,
    };
    let opens_with_vowel = |word: &str| word.starts_with(|first| "aeiouyjhgwаеиоуэюяіє".contains(first));
    if cyrillic.contains(is_cjk) || (opens_with_vowel(cyrillic) && !opens_with_vowel(latin)) {
        return false;
    }
    let sounds: Vec<String> = stems(latin, language).iter().map(|stem| consonants(stem)).collect();
    stems(cyrillic, language).iter().any(|stem| sounds.contains(&consonants(stem)))
}

fn consonants(word: &str) -> String {
    let spelled = [
        ("дж", ""),
        ("zh", ""),
        ("kh", ""),
        ("ph", "f"),
        ("wr", "r"),
        ("tch", "s"),
        ("ts", "s"),
        ("tz", "s"),
        ("тс", "s"),
    ]
    .iter()
    .fold(word.to_owned(), |word, (letters, sound)| word.replace(letters, sound));
    let mut sounds: Vec<char> = spelled
        .chars()
        .filter_map(|letter| match letter {
            'b' | 'б' => Some('b'),
            'd' | 'д' => Some('d'),
            'f' | 'v' | 'w' | 'ф' | 'в' => Some('v'),
            'l' | 'л' => Some('l'),
            'm' | 'м' => Some('m'),
            'n' | 'н' => Some('n'),
            'p' | 'п' => Some('p'),
            'r' | 'р' => Some('r'),
            't' | 'т' => Some('t'),
            'c' | 'k' | 'q' | 's' | 'x' | 'z' | 'к' | 'с' | 'з' | 'ц' | 'ч' | 'ш' | 'щ' => Some('s'),
            _ => None,
        })
        .collect();
    sounds.dedup();
    sounds.into_iter().collect()
}
