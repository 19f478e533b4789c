use clipslop_core::text::{CUT_MARK, Utf16Range, estimate_tokens, keep_head, keep_tail, printable};
use proptest::prelude::*;

use crate::support::seeded_cases;

const MIXED_SCRIPTS: &str = "([a-z]{1,9} |[а-я]{1,9} |[一-丵]{1,30}|👩‍👩‍👧|e\u{301}|\n){0,120}";

#[test]
fn tokens_are_estimated_by_script() {
    assert_eq!(
        ["", "a", "abcd", "жжж", "我我我我我我"].map(|text| estimate_tokens(&text.repeat(10))),
        [0, 3, 10, 10, 50]
    );
}

#[test]
fn control_characters_are_spelled_out() {
    assert_eq!(printable("a\u{1B}[2J\r\n\tb\r\u{9B}"), "a\\u{1b}[2J\n\tb\\u{d}\\u{9b}");
}

proptest! {
    #![proptest_config(seeded_cases(512))]

    #[test]
    fn a_trim_fits_keeps_its_end_of_the_text_and_wastes_little(text in MIXED_SCRIPTS, tokens in 0..300usize) {
        let (head, tail) = (keep_head(&text, tokens), keep_tail(&text, tokens));
        prop_assert!(text.starts_with(head.trim_end_matches(CUT_MARK).trim_end()));
        prop_assert!(text.ends_with(tail.trim_start_matches(CUT_MARK).trim_start()));
        for kept in [head, tail] {
            prop_assert!(estimate_tokens(&kept) <= tokens, "{kept:?}");
            prop_assert_eq!(kept == text, estimate_tokens(&text) <= tokens);
            prop_assert!(kept == text || estimate_tokens(&kept) + 8 >= tokens * 3 / 4);
            prop_assert_eq!(kept.matches('👩').count(), 2 * kept.matches('👧').count());
        }
    }

    #[test]
    fn a_range_of_whole_characters_converts_both_ways(before in "\\PC{0,9}", inside in "\\PC{0,9}", after in "\\PC{0,9}") {
        let text = format!("{before}{inside}{after}");
        let bytes = before.len()..before.len() + inside.len();
        let range = Utf16Range::of(&text, bytes.clone());
        prop_assert_eq!(range.length as usize, inside.encode_utf16().count());
        prop_assert_eq!(range.bytes_in(&text), bytes);
    }

    #[test]
    fn any_range_gives_a_slice_that_covers_it(
        text in "[a😀é]{0,12}",
        location in prop_oneof![-5..30i64, any::<i64>()],
        length in prop_oneof![-5..30i64, any::<i64>()],
    ) {
        let bytes = Utf16Range { location, length }.bytes_in(&text);
        prop_assert!(text.get(bytes.clone()).is_some());
        let (got, units) = (Utf16Range::of(&text, bytes), text.encode_utf16().count() as i64);
        prop_assert!((0..=1).contains(&(location.clamp(0, units) - got.location)));
        prop_assert!(length > 0 || got.length == 0);
    }
}
