//! `provider`: adding, listing, testing and removing the models that may be called.

use std::future::pending;
use std::time::Instant;

use anyhow::{anyhow, bail};
use clipslop_core::api::ProviderReport;
use clipslop_core::binding;
use clipslop_core::explain::describe_provider;
use clipslop_core::home::Home;
use clipslop_core::model::Role;
use clipslop_core::provider::{Id, Provider, manage};
use clipslop_core::snapshot::Snapshot;
use clipslop_core::{output, text};
use clipslop_runtime::keys;
use serde_json::json;
use strum::VariantArray;

use crate::arguments::{NewProvider, ProviderCommand};
use crate::context::{Context, block_on, read_text};
use crate::output::{Exit, say, say_notes, table};
use crate::terminal;

pub fn run(mut context: Context, command: ProviderCommand) -> anyhow::Result<Exit> {
    let home = context.store.home();
    match command {
        ProviderCommand::Add(new) => add(&mut context, &home, *new)?,
        ProviderCommand::List => list(&context, &home)?,
        ProviderCommand::Test { provider: Some(name), .. } => test(&context, manage::find(&home, &name)?)?,
        ProviderCommand::Test { provider: None, model } => {
            let availability = context.models.availability(model);
            let cleared = binding::clear(&home, Role::Generation, &Snapshot::default(), &availability)?;
            say_notes(&cleared.notes);
            test(&context, cleared.provider())?;
        }
        ProviderCommand::Key { provider } => {
            let provider = manage::find(&home, &provider)?;
            if let Some(variable) = &provider.api_key_env {
                bail!("`{}` takes its key from the variable {variable}, not from the keychain", provider.name);
            }
            keys::store(provider, &ask_for_key(provider)?)?;
            report_change(&mut context, provider, "Stored the key of")?;
        }
        ProviderCommand::Remove { provider } => remove(&mut context, &home, manage::find(&home, &provider)?)?,
    }
    Ok(Exit::Done)
}

fn add(context: &mut Context, home: &Home, new: NewProvider) -> anyhow::Result<()> {
    let usual = Provider::new(Id(uuid::Uuid::new_v4()), new.kind);
    let provider = Provider {
        name: new.name.unwrap_or_else(|| manage::free_name(home, &usual.name)),
        base_url: new.base_url.unwrap_or(usual.base_url),
        model: new.model.unwrap_or(usual.model),
        api_key_env: new.api_key_env,
        max_tokens: new.max_tokens.unwrap_or(usual.max_tokens),
        reasoning_effort: new.reasoning_effort,
        is_default: new.default || home.providers.is_empty(),
        stated_locality: new.locality,
        stated_cost_class: new.cost_class,
        ..usual
    };
    // Tried first, so that nobody types a key for a provider that will be refused.
    manage::add(home, context.store.files(), &provider, &new.role)?;
    let wants_key = provider.needs_key() && provider.api_key_env.is_none() && terminal::has_person();
    if new.key_stdin || wants_key {
        keys::store(&provider, &ask_for_key(&provider)?)?;
    }
    context.store.edit(|home, files| anyhow::Ok(manage::add(home, files, &provider, &new.role)?))?;
    say_notes(context.models.obstacle(&provider).as_slice());
    report_change(context, &provider, "Added")
}

fn remove(context: &mut Context, home: &Home, provider: &Provider) -> anyhow::Result<()> {
    context.store.edit(|home, files| anyhow::Ok(manage::remove(home, files, provider.id)?))?;
    if manage::owns_its_key(home, provider)
        && let Err(error @ keys::KeyError::Keychain(_)) = keys::delete(provider)
    {
        say(&format!("note: its key may still be stored: {error}"));
    }
    report_change(context, provider, "Removed")
}

/// Every change ends by saying where presses now go.
fn report_change(context: &mut Context, provider: &Provider, verb: &str) -> anyhow::Result<()> {
    let availability = context.models.availability(None);
    let cleared = binding::clear(&context.store.home(), Role::Generation, &Snapshot::default(), &availability);
    let in_use = cleared.as_ref().map(binding::Cleared::provider);
    let report = json!({"provider": ProviderReport::of(provider), "inUse": in_use.ok().map(ProviderReport::of)});
    context.output.result(&report, || {
        let consequence =
            in_use.map_or_else(ToString::to_string, |it| format!("Presses use {}.", describe_provider(it)));
        format!("{verb} {}.\n{consequence}", provider.name)
    })
}

fn list(context: &Context, home: &Home) -> anyhow::Result<()> {
    say_notes(&home.privacy_fault().iter().map(ToString::to_string).collect::<Vec<_>>());
    let availability = context.models.availability(None);
    let jobs = |provider: &Provider| {
        let does = |role: &&Role| {
            binding::clear(home, **role, &Snapshot::default(), &availability).is_ok_and(|it| it.provider() == provider)
        };
        let roles: Vec<String> = Role::VARIANTS.iter().filter(does).map(Role::to_string).collect();
        provider.unsupported_because().map_or_else(|| roles.join(", "), |reason| format!("none: {reason}"))
    };
    let reports: Vec<ProviderReport> = home.providers.iter().map(ProviderReport::of).collect();
    context.output.result(&json!({"providers": reports}), || {
        if home.providers.is_empty() {
            return "No providers, so presses use the built-in model. Add one with `clipslop provider add`.".to_owned();
        }
        let header = ["NAME", "TYPE", "MODEL", "LOCALITY", "COST", "JOBS"].map(str::to_owned);
        let rows = home.providers.iter().map(|it| {
            let name = if it.is_default { format!("{} (default)", it.name) } else { it.name.clone() };
            [
                name,
                it.kind.to_string(),
                it.model.clone(),
                it.locality().to_string(),
                it.cost_class().to_string(),
                jobs(it),
            ]
        });
        table(&std::iter::once(header).chain(rows).collect::<Vec<_>>())
    })
}

fn test(context: &Context, provider: &Provider) -> anyhow::Result<()> {
    if let Some(reason) = provider.unsupported_because() {
        bail!("`{}` is never called: {reason}", provider.name);
    }
    context.fetch(provider)?;
    let (request, started) = (binding::trial(provider), Instant::now());
    let answer = block_on(context.models.call(&request, |_| {}, pending()))?;
    let milliseconds = started.elapsed().as_millis();
    if let Err(error) = context.store.logs().charge(&request, &answer) {
        say(&format!("note: the log could not be written: {error}"));
    }
    if let Some(failure) = answer.failure {
        return Err(anyhow!(failure.blame(&provider.name)));
    }
    let text = text::one_line(&output::preview(&answer.text));
    let report = json!({"provider": ProviderReport::of(provider), "text": text, "milliseconds": milliseconds});
    context.output.result(&report, || format!("{} answered in {milliseconds} ms: {text}", describe_provider(provider)))
}

/// A key never comes from an argument, which other programs and the shell's history could read.
fn ask_for_key(provider: &Provider) -> anyhow::Result<String> {
    if !terminal::has_person() {
        return read_text("-".into());
    }
    let terminal = console::Term::stderr();
    terminal.write_str(&text::printable(&format!("API key for {} (not shown): ", provider.name)))?;
    Ok(terminal.read_secure_line()?)
}
