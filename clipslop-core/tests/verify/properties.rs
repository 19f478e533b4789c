//! A value respelled always grounds, and a value altered never does.

use clipslop_core::constraints::Constraints;
use clipslop_core::output::{Site, finish, preview};
use clipslop_core::verify::{Check, Evidence, Rules, verify};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::case::Case;

/// Every spelling of one value, and of a value that differs from it a little.
type Spellings = (Vec<String>, Vec<String>);

fn grouped(digits: &str, separator: &str) -> String {
    let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
    groups.join(separator)
}

fn numbers() -> impl Strategy<Value = Spellings> {
    let spell =
        |number: u64| ["", ",", ".", " ", "\u{A0}", "'"].map(|mark| grouped(&number.to_string(), mark)).to_vec();
    (1000..90_000_000_u64, 1..500_u64).prop_map(move |(number, step)| (spell(number), spell(number + step)))
}

fn amounts() -> impl Strategy<Value = Spellings> {
    const CURRENCIES: [[&str; 3]; 4] =
        [["€", "EUR", "euroa"], ["$", "USD", "dollars"], ["£", "GBP", "pounds"], ["₽", "RUB", "рублей"]];
    let spell = |cents: u64, currency: usize| {
        let ([sign, code, word], whole, cents) = (CURRENCIES[currency % 4], (cents / 100).to_string(), cents % 100);
        vec![
            format!("{sign}{}.{cents:02}", grouped(&whole, ",")),
            format!("{},{cents:02} {sign}", grouped(&whole, " ")),
            format!("{code} {whole}.{cents:02}"),
            format!("{},{cents:02}{code}", grouped(&whole, ".")),
            format!("{whole},{cents:02} {word}"),
        ]
    };
    (1..1_000_000_000_u64, 0..4_usize, 0..3).prop_map(move |(cents, currency, change)| {
        let altered = [(cents + 1, currency), (cents * 10, currency), (cents, currency + 1)][change as usize];
        (spell(cents, currency), spell(altered.0, altered.1))
    })
}

fn dates() -> impl Strategy<Value = Spellings> {
    const MONTHS: [(usize, [&str; 5]); 4] = [
        (1, ["January", "января", "tammikuuta", "enero", "січня"]),
        (5, ["May", "мая", "toukokuuta", "mayo", "травня"]),
        (6, ["June", "июня", "kesäkuuta", "junio", "червня"]),
        (11, ["Nov", "ноября", "marraskuuta", "noviembre", "листопада"]),
    ];
    let spell = |[day, month, year]: [usize; 3]| {
        let (month, [english, russian, finnish, spanish, ukrainian]) = MONTHS[month % 4];
        vec![
            format!("{year}-{month:02}-{day:02}"),
            format!("{day:02}.{month:02}.{year}"),
            format!("{day}.{month}.{year}"),
            format!("{english} {day}, {year}"),
            format!("{day} {english} {year}"),
            format!("{day} {russian} {year}"),
            format!("{day}. {finnish} {year}"),
            format!("{day} de {spanish} de {year}"),
            format!("{day} {ukrainian} {year}"),
        ]
    };
    (1..28_usize, 0..4_usize, 1990..2040_usize, 0..3_usize).prop_map(move |(day, month, year, part)| {
        let mut altered = [day, month, year];
        altered[part] += 1;
        (spell([day, month, year]), spell(altered))
    })
}

/// A string of digits, and the same with one digit changed.
fn digits(pattern: &'static str) -> impl Strategy<Value = (String, String)> {
    (pattern, any::<Index>()).prop_map(|(digits, place)| {
        let mut altered = digits.clone().into_bytes();
        let place = place.index(altered.len());
        altered[place] = if altered[place] == b'5' { b'6' } else { b'5' };
        (digits, String::from_utf8(altered).unwrap())
    })
}

fn phones() -> impl Strategy<Value = Spellings> {
    let spell = |number: &str, (country, trunk): (&str, &str)| {
        let (area, first, last) = (&number[..3], &number[3..6], &number[6..]);
        vec![
            format!("+{country}{number}"),
            format!("+{country} {area} {first} {last}"),
            format!("+{country} ({area}) {first}-{}-{}", &last[..2], &last[2..]),
            format!("00{country} {area} {first}{last}"),
            format!("{trunk}{number}"),
            format!("{trunk}{area}-{first}-{last}"),
        ]
    };
    (digits("[2-9][0-9]{9}"), select(&[("44", "0"), ("358", "0"), ("7", "8"), ("1", "")][..]))
        .prop_map(move |((number, altered), plan)| (spell(&number, plan), spell(&altered, plan)))
}

fn accounts() -> impl Strategy<Value = Spellings> {
    let spell = |account: String| {
        let fours: Vec<&str> = account.as_bytes().chunks(4).map(|four| str::from_utf8(four).unwrap()).collect();
        vec![fours.join(" "), fours.join("-"), account.to_lowercase(), account.clone()]
    };
    (digits("[1-9][0-9]{15}"), select(&["", "FI", "DE12 ", "GB29NWBK"][..])).prop_map(
        move |((number, altered), bank)| {
            let account = |number: &str| match bank {
                "DE12 " => format!("DE12{number}00"),
                "GB29NWBK" => format!("GB{}NWBK{}", &number[..2], &number[2..]),
                _ => format!("{bank}{number}"),
            };
            (spell(account(&number)), spell(account(&altered)))
        },
    )
}

fn addresses() -> impl Strategy<Value = Spellings> {
    ("[a-z]{2,8}", "[a-z]{4,8}", any::<bool>()).prop_map(|(name, host, is_email)| {
        let spell = |host: &str| match is_email {
            true => vec![format!("{name}@{host}.com"), format!("<{}@{host}.com>", name.to_uppercase())],
            false => vec![format!("{host}.com/{name}"), format!("https://www.{host}.com/{name}/")],
        };
        (spell(&host), spell(&host[1..]))
    })
}

fn checks(hint: &str, output: &str) -> Vec<Check> {
    let case = Case { hint: format!("say {hint} ok"), output: format!("It is {output}, thanks."), ..Case::default() };
    case.warnings().unwrap().iter().map(|warning| warning.check).collect()
}

/// Pieces that the readers look for, in any order.
fn jumble() -> impl Strategy<Value = String> {
    const PIECES: &str = "0|1|7|12|15|31|000|2027|99999999999999999999|５|.|.|,|-|/|:|+|(|)|[|]|{|@|'|\"|`|_|\
        €| | | | |\n|k|e|%|May|мая|th|of|to|one|thousand|billion|DE|X|Anna|Ян|Mäki|com|http://|<think>|\
        </think>|```|\u{301}|\u{200B}|ﬁ|½|\u{345}|ﾞ|我|Here is the text: |\u{1B}";
    let piece = prop_oneof![20 => select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => "."];
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_respelled_value_grounds_and_an_altered_one_does_not(
        (same, altered) in prop_oneof![numbers(), amounts(), dates(), phones(), accounts(), addresses()],
        given: Index,
        written: Index,
    ) {
        let given = given.get(&same);
        prop_assert_eq!(checks(given, written.get::<String>(&same)), [], "{} as {}", given, written.get(&same));
        let altered = written.get(&altered);
        prop_assert_eq!(checks(given, altered), [Check::Concreteness], "{} as {}", given, altered);
    }

    #[test]
    fn a_persons_own_text_grounds_itself(text in jumble(), screen in jumble()) {
        let evidence = Evidence { own_text: &text, conversation: vec![&screen], ..Evidence::default() };
        let rules = Rules { language: None, max_chars: usize::MAX, constraints: &Constraints::default() };
        let warnings = verify(&text, &evidence, &rules);
        prop_assert!(warnings.iter().all(|warning| warning.check == Check::Language), "{:?}", warnings);
    }

    #[test]
    fn any_draft_gets_a_verdict_that_names_something(output in jumble(), screen in jumble(), hint in jumble()) {
        let warnings = Case { output, screen, hint, ..Case::default() }.warnings().unwrap_or_default();
        prop_assert!(warnings.iter().all(|warning| !warning.message.contains("“”")), "{:?}", warnings);
    }

    #[test]
    fn no_control_character_of_the_model_survives(text in jumble(), before in jumble(), after in jumble()) {
        let site = Site { before: &before, selected: "", after: &after, is_pasted: true };
        let shown = finish(&text, &site, "").unwrap_or_default() + &preview(&text);
        prop_assert!(!shown.contains(|character: char| character.is_control() && !"\n\t".contains(character)));
    }
}
