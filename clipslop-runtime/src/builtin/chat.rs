//! Turns a prompt into tokens in the ChatML format, and tokens into text.

use clipslop_core::model::Prompt;
use tokenizers::{AddedVocabulary, Tokenizer};

use super::Fallible;

pub struct Chat {
    /// It knows no control tokens, so no text can spell one.
    pub tokenizer: Tokenizer,
    turn_start: u32,
    pub turn_end: u32,
    /// Every control token, none of which belongs in an answer.
    pub control: Vec<u32>,
    /// `<think>` and `</think>`, for a model that has them.
    thinking: Option<(u32, u32)>,
}

pub struct Tokens {
    pub all: Vec<u32>,
    /// How many of them, from the start, stay the same from press to press.
    pub stable: usize,
}

impl Chat {
    /// `lead_in` is put in the model's mouth, as the start of its turn.
    pub fn encode(&self, prompt: &Prompt, lead_in: &str) -> Fallible<Tokens> {
        let text = |text: &str| Fallible::Ok(self.tokenizer.encode_fast(text, false)?.get_ids().to_vec());
        let turn = |body: &[u32]| Fallible::Ok([&[self.turn_start][..], body, &[self.turn_end], &text("\n")?].concat());

        let mut all = turn(&text(&format!("system\n{}", prompt.system))?)?;
        // The turn is encoded whole, since a token may span the end of its stable part.
        let user = text(&format!("user\n{}", prompt.user))?;
        let stable_user = text(&format!("user\n{}", prompt.user.get(..prompt.stable_len).unwrap_or_default()))?;
        let stable = all.len() + 1 + user.iter().zip(&stable_user).take_while(|(one, other)| one == other).count();
        all.extend(turn(&user)?);
        all.push(self.turn_start);
        all.extend(text("assistant\n")?);
        // An empty thought is how Qwen3 is told to answer at once.
        for tag in self.thinking.into_iter().flat_map(<[u32; 2]>::from) {
            all.push(tag);
            all.extend(text("\n\n")?);
        }
        all.extend(text(lead_in)?);
        Ok(Tokens { all, stable })
    }

    pub fn new(mut tokenizer: Tokenizer) -> Fallible<Self> {
        let pair = |open, close| tokenizer.token_to_id(open).zip(tokenizer.token_to_id(close));
        let (turn_start, turn_end) = pair("<|im_start|>", "<|im_end|>").ok_or("it does not chat in ChatML")?;
        let thinking = pair("<think>", "</think>");
        let control = tokenizer.get_added_tokens_decoder().into_keys().collect();
        tokenizer.with_added_vocabulary(AddedVocabulary::new()).with_padding(None).with_truncation(None)?;
        Ok(Self { tokenizer, turn_start, turn_end, control, thinking })
    }
}
