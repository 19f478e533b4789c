//! The typed values in a text. The draft and its context are read by the same code, so spelling does not matter.

use std::ops::Range;

use super::{calendar, identifier, quantity};
use crate::lexicon::{self, Kind, Tokens, phrases};

/// Quantities are counted in millionths, so that they compare exactly.
pub const ONE: u128 = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Number(u128),
    Percent(u128),
    /// Its detail is the currency.
    Money(u128),
    /// Its detail is the year.
    Date {
        day: u32,
        month: u32,
    },
    /// A day of the month. Its detail is the month.
    Day(u32),
    /// Minutes on a twelve-hour dial.
    Time(u32),
    /// A phone, card or account number without separators or a trunk prefix. Its detail is the country code.
    Digits(String),
    /// An IBAN, an email address, a link or a code.
    Text(String),
}

/// Two values agree when their keys are equal and their details are equal or one is absent.
#[derive(Debug, Clone)]
pub struct Value {
    pub key: Key,
    pub detail: Option<String>,
}

impl Key {
    pub fn plain(self) -> Value {
        Value { key: self, detail: None }
    }

    pub fn with(self, detail: Option<impl ToString>) -> Value {
        Value { key: self, detail: detail.map(|detail| detail.to_string()) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Category {
    Number,
    Amount,
    Date,
    Time,
    Code,
    /// A number to call or to pay to.
    #[strum(serialize = "phone or account number")]
    Contact,
    #[strum(serialize = "bank account")]
    Iban,
    #[strum(serialize = "email address")]
    Email,
    Link,
}

pub struct Mention {
    pub span: Range<usize>,
    pub category: Category,
    /// What it may mean. One reading that the context holds is enough.
    pub readings: Vec<Value>,
    /// What else it vouches for: a date for its year, a link for its host.
    pub implied: Vec<Value>,
    /// What it vouches for when the person wrote it: their bare `150` may be a price.
    pub shorthand: Vec<Value>,
    /// Whether a draft needs grounds to say it. Small counts need none.
    pub is_claim: bool,
}

/// The habits of the draft's language, from `[habits]`.
#[derive(Clone, Copy)]
pub struct Style {
    pub language: Option<&'static str>,
    /// `May 15`, and `5/15` too.
    pub has_month_first: bool,
    /// `15.5` is a number, not a date.
    pub has_decimal_point: bool,
    pub has_capital_nouns: bool,
}

impl Style {
    pub fn of(language: Option<&'static str>) -> Self {
        static HABITS: std::sync::LazyLock<Vec<(&str, &str)>> =
            std::sync::LazyLock::new(|| lexicon::entries("habits").collect());
        let has = |habit| language.is_some_and(|code| HABITS.contains(&(code, habit)));
        Self {
            language,
            has_month_first: language.is_none() || has("month first"),
            has_decimal_point: has("decimal point"),
            has_capital_nouns: has("capital nouns"),
        }
    }
}

pub fn mentions(tokens: &Tokens, style: Style) -> Vec<Mention> {
    let mut reader = Reader { tokens, style, taken: 0, found: Vec::new() };
    let mut index = 0;
    while index < tokens.len() {
        let known = reader.found.len();
        let end = if tokens.is(index, Kind::Digits) {
            identifier::code(&mut reader, index)
                .or_else(|| calendar::read(&mut reader, index))
                .or_else(|| identifier::digit_groups(&mut reader, index))
                .or_else(|| quantity::read(&mut reader, index))
        } else if tokens.is(index, Kind::Word) {
            identifier::iban(&mut reader, index).or_else(|| identifier::code(&mut reader, index)).or_else(|| {
                quantity::spelled(tokens, index)?;
                calendar::read(&mut reader, index).or_else(|| quantity::read(&mut reader, index))
            })
        } else {
            identifier::address(&mut reader, index)
        };
        if let Some(end) = end {
            let idioms = phrases!("idioms");
            let ends_idiom = || idioms.before(tokens, end).is_some_and(|(_, start)| start < index);
            if idioms.at(tokens, index).is_some_and(|(_, idiom_end)| idiom_end >= end) || ends_idiom() {
                reader.found[known..].iter_mut().for_each(|mention| mention.is_claim = false);
            }
            reader.taken = end;
        }
        index = end.unwrap_or(index + 1);
    }
    reader.found
}

/// Each reading function adds what it finds and returns the index after it.
pub struct Reader<'a> {
    pub tokens: &'a Tokens<'a>,
    pub style: Style,
    /// Tokens before this index belong to an earlier value.
    pub taken: usize,
    found: Vec<Mention>,
}

impl Reader<'_> {
    pub fn add(&mut self, span: Range<usize>, category: Category, readings: Vec<Value>) -> &mut Mention {
        let (implied, shorthand) = (Vec::new(), Vec::new());
        self.found.push_mut(Mention { span, category, readings, implied, shorthand, is_claim: true })
    }

    /// The value of a run of at most `longest` digits.
    pub fn digits(&self, index: usize, longest: usize) -> Option<u32> {
        let digits = self.tokens.folded(index);
        (self.tokens.is(index, Kind::Digits) && digits.len() <= longest).then(|| digits.parse().ok())?
    }

    /// Whether one of `marks` stands here, with digits touching it on the right and anything on the left.
    pub fn is_joint(&self, index: usize, marks: &[&str]) -> bool {
        let tokens = self.tokens;
        tokens.is_attached(index)
            && tokens.is_attached(index + 1)
            && tokens.is(index + 1, Kind::Digits)
            && marks.contains(&tokens.folded(index))
    }

    /// Whether a word such as `order` or `version` introduces the number here.
    pub fn is_labelled(&self, index: usize) -> bool {
        let is_filler = matches!(self.tokens.folded(index.wrapping_sub(1)), ":" | ".");
        phrases!("labels").before(self.tokens, index - usize::from(is_filler)).is_some()
    }

    /// Whether a currency, a scale, a percent sign or a unit follows a number that ends here.
    pub fn is_measure(&self, end: usize) -> bool {
        quantity::is_sum(self.tokens, end) || phrases!("units").next(self.tokens, end).is_some()
    }
}
