//! Whether a field's text before and after shows a paste. Apps curl quotes, rewrap lines and turn emoji into images,
//! so letters and digits are what is compared.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The paste, and nothing else.
    Ours,
    /// The paste, with some other change.
    Mixed,
}

/// None while `pasted` has not taken the place of `selected`.
pub fn of(before: &str, selected: &str, pasted: &str, after: &str) -> Option<Change> {
    if after == before {
        return None;
    }
    let has_letters = pasted.contains(char::is_alphanumeric);
    let counts = |character: &char| if has_letters { character.is_alphanumeric() } else { !character.is_whitespace() };
    let [before, selected, pasted, after] =
        [before, selected, pasted, after].map(|text| text.chars().filter(counts).collect::<String>());
    let untouched = before.len().saturating_sub(selected.len());
    let is_same = |(then, now): &(u8, u8)| then == now;
    let same_start = before.bytes().zip(after.bytes()).take_while(is_same).count();
    let same_end = before.bytes().rev().zip(after.bytes().rev()).take_while(is_same).count();
    if after.len() == untouched + pasted.len() && same_start + same_end >= untouched {
        // The unchanged ends bound where the paste can stand.
        let place = untouched.saturating_sub(same_end)..same_start.min(untouched) + pasted.len();
        if after[after.floor_char_boundary(place.start)..after.ceil_char_boundary(place.end)].contains(&pasted) {
            return Some(Change::Ours);
        }
    }
    (after.matches(&pasted).count() > before.matches(&pasted).count()).then_some(Change::Mixed)
}
