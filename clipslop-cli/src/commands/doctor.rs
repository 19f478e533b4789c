//! `doctor`: everything that can be checked without the network.

use clipslop_core::checkup::{self, Checkup, RoleHealth};
use clipslop_core::explain::as_text;
use clipslop_core::model::Role;
use clipslop_core::problem::Problem;

use crate::context::Context;
use crate::output::{Exit, table};

pub fn run(mut context: Context) -> anyhow::Result<Exit> {
    let models = &context.models;
    let checkup = checkup::examine(&context.store.home(), &models.availability(None), |it| models.obstacle(it));
    context.output.result(&checkup, || describe(&checkup, context.store.root().as_str()))?;
    Ok(if checkup.problems.iter().any(Problem::is_error) { Exit::Error } else { Exit::Done })
}

fn describe(checkup: &Checkup, home: &str) -> String {
    let listed = |entries: &[String]| if entries.is_empty() { "nothing".to_owned() } else { entries.join(", ") };
    let role_rows =
        checkup.roles.iter().flat_map(|(role, health)| role_rows(*role, health, !checkup.no_cloud.is_empty()));
    let providers = checkup.providers.iter().map(|health| {
        let (it, state) = (&health.provider, if health.obstacle.is_some() { "not ready" } else { "ready" });
        [it.name.clone(), it.kind.to_string(), it.locality.to_string(), state.to_owned()]
    });
    let lines = |table: String| table.lines().map(str::to_owned).collect();
    let facts = [
        ("Home", vec![home.to_owned()]),
        ("Workflows", vec![format!("{} loaded", checkup.workflows_loaded)]),
        ("Rules", vec![format!("{} in core/constraints.md are checked by code", checkup.constraint_rules)]),
        (
            "Privacy",
            vec![
                format!("no_cloud: {}", listed(&checkup.no_cloud)),
                format!("never_read: {}", listed(&checkup.never_read)),
            ],
        ),
        ("Providers", lines(table(&providers.collect::<Vec<_>>()))),
        ("Roles", lines(table(&role_rows.collect::<Vec<_>>()))),
    ];
    let problems: Vec<String> =
        checkup.problems.iter().map(|problem| format!("{}: {problem}", problem.severity)).collect();
    let verdict = if problems.is_empty() { "No problems found.".to_owned() } else { problems.join("\n") };
    format!("{}\n\n{verdict}", as_text(&facts))
}

fn role_rows(role: Role, health: &RoleHealth, has_no_cloud: bool) -> Vec<[String; 2]> {
    let swap = match &health.no_cloud_provider {
        _ if !has_no_cloud || role == Role::Assistant || health.no_cloud_provider == health.provider => None,
        Some(local) => Some(format!("under no_cloud: {local}")),
        None => Some("under no_cloud: nothing is sent".to_owned()),
    };
    let lines = health.provider.iter().cloned().chain(swap).chain(health.notes.iter().cloned());
    lines.enumerate().map(|(index, line)| [if index == 0 { role.to_string() } else { String::new() }, line]).collect()
}
