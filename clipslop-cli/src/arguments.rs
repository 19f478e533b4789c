//! The command line's grammar and help.

use camino::Utf8PathBuf;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use clipslop_core::model::Role;
use clipslop_core::pipeline::Choice;
use clipslop_core::provider::{CostClass, Effort, Locality, ProviderKind};

const EXIT_STATUS: &str = "Exit status: 0 done, 1 error, 2 usage, 3 held by the verifier, 4 a chip must be chosen, \
    5 refused by a rule.";

/// A writing button: a screen in, checked text out.
#[derive(Parser)]
#[command(name = "clipslop", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    /// The folder of settings and workflows [default: $CLIPSLOP_HOME, else ~/.clipslop]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<Utf8PathBuf>,
    /// Print one JSON object, on failure too
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Press the button on a recorded screen and print the text to insert
    Press(Press),
    /// Show the route and the prompt of a press, and send nothing
    DryRun(Screen),
    /// Check a text as if the model had written it
    Verify {
        #[command(flatten)]
        screen: Screen,
        /// The text to check, or - for standard input
        #[arg(long, value_name = "FILE")]
        output: Utf8PathBuf,
    },
    /// Say whether a selection is an instruction, material or both
    Classify {
        /// The selected text, or - for standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Check every file, key and role, without using the network
    Doctor,
    /// Tell ClipSlop who you are, in a short interview
    Init(Answers),
    /// Manage the models that ClipSlop may call
    #[command(subcommand)]
    Provider(ProviderCommand),
}

#[derive(Args)]
pub struct Screen {
    /// A snapshot or a recording, or - for standard input
    pub input: Utf8PathBuf,
    /// Run this card, whatever its `when`
    #[arg(long, value_name = "ID")]
    pub workflow: Option<String>,
    /// What to say, or how to say it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub hint: Option<String>,
    /// Use a built-in model in place of any provider: qwen3-1.7b, smollm2-135m or a path
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
}

impl Screen {
    pub fn choice(&self) -> Choice {
        Choice { workflow: self.workflow.clone(), hint: self.hint.clone().unwrap_or_default(), force_chips: false }
    }
}

#[derive(Args)]
pub struct Press {
    #[command(flatten)]
    pub screen: Screen,
    /// Offer the chips even when one workflow is clearly meant
    #[arg(long)]
    pub chips: bool,
}

/// Given any of these, `init` asks nothing.
#[derive(Args)]
pub struct Answers {
    /// Your name
    #[arg(long)]
    pub name: Option<String>,
    /// Your nicknames and usernames in chats
    #[arg(long)]
    pub nicknames: Option<String>,
    /// What you do, and where
    #[arg(long)]
    pub work: Option<String>,
    /// The languages you write in
    #[arg(long)]
    pub languages: Option<String>,
    /// How you sign a mail
    #[arg(long)]
    pub sign_off: Option<String>,
}

#[derive(Subcommand)]
pub enum ProviderCommand {
    /// Add a provider. The first one becomes the default
    Add(Box<NewProvider>),
    /// List the providers and their jobs
    List,
    /// Ask a provider for one short sentence, downloading a built-in model if need be
    Test {
        /// A name or id [default: the provider that presses use]
        provider: Option<String>,
        /// Test a built-in model instead: qwen3-1.7b, smollm2-135m or a path
        #[arg(long, value_name = "NAME", conflicts_with = "provider")]
        model: Option<String>,
    },
    /// Put a provider's key in the system keychain, from a prompt or standard input
    Key {
        /// A name or id
        provider: String,
    },
    /// Remove a provider, its bindings and its stored key
    Remove {
        /// A name or id
        provider: String,
    },
}

#[derive(Args)]
pub struct NewProvider {
    #[arg(value_name = "TYPE", ignore_case = true, value_parser = one_of::<ProviderKind>())]
    pub kind: ProviderKind,
    #[arg(long)]
    pub name: Option<String>,
    /// The model's id at the provider
    #[arg(long)]
    pub model: Option<String>,
    /// The server's address, or for cliTool the path of `claude`
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// Take the key from this environment variable at each call
    #[arg(long, value_name = "NAME")]
    pub api_key_env: Option<String>,
    /// Read the key from standard input and put it in the system keychain
    #[arg(long, conflicts_with = "api_key_env")]
    pub key_stdin: bool,
    /// Use it wherever no role names another
    #[arg(long)]
    pub default: bool,
    /// Bind it to a role; may be repeated
    #[arg(long, ignore_case = true, value_parser = one_of::<Role>())]
    pub role: Vec<Role>,
    /// Say `local` for a server of your own on another machine [default: local only on loopback]
    #[arg(long, ignore_case = true, value_parser = one_of::<Locality>())]
    pub locality: Option<Locality>,
    #[arg(long, ignore_case = true, value_parser = one_of::<CostClass>())]
    pub cost_class: Option<CostClass>,
    #[arg(long, ignore_case = true, value_parser = one_of::<Effort>())]
    pub reasoning_effort: Option<Effort>,
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub max_tokens: Option<u32>,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|word| word.parse::<T>())
}
