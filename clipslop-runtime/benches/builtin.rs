//! Presses in a row with `smollm2-135m`, which is downloaded if need be. Later ones reuse the prompt's stable part.

use std::error::Error;
use std::future::pending;
use std::time::Instant;

use clipslop_core::api::Input;
use clipslop_core::home::Home;
use clipslop_core::pipeline::{self, Choice, Next};
use clipslop_core::seeds;
use clipslop_runtime::locations::Locations;
use clipslop_runtime::models::Models;

const SCREENS: [&str; 3] = ["recordings/chatscope-thin", "snapshots/slack-reply", "recordings/lounge-long"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let home = Home::from_files(seeds::FILES.iter().chain(seeds::CARDS).copied());
    let models = Models::new(Locations::find(None)?.cache);
    let availability = models.availability(Some("smollm2-135m".to_owned()));
    let choice = Choice { workflow: Some("base.reply".to_owned()), ..Choice::default() };
    for screen in SCREENS {
        let json = std::fs::read_to_string(format!("{}/../fixtures/{screen}.json", env!("CARGO_MANIFEST_DIR")))?;
        let plan = pipeline::plan(&home, &Input::from_json(&json, &home)?.snapshot, &choice, &availability);
        let Next::Generate(request) = plan.next else { return Err("the press was not ready".into()) };
        models.fetch(request.provider(), |_, _| {}).await?;
        models.preconnect(request.provider()).await;

        let (started, mut first_text) = (Instant::now(), None);
        let answer =
            models.call(&request, |_| _ = first_text.get_or_insert_with(|| started.elapsed()), pending()).await;
        let first_text = first_text.ok_or("the model wrote nothing")?;
        let prompt_tokens = answer.usage.input_tokens.unwrap_or_default();
        println!("{screen:<28}{prompt_tokens:>5} prompt tokens, first text after {:>5} ms", first_text.as_millis());
    }
    Ok(())
}
