//! The list of commands in `--help`, grouped by job.

use std::fmt::Write;

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};

use super::Cli;

/// Every command is in one of these. Students come first, as they know the least about the rest.
const GROUPS: &[(&str, &[&str])] = &[
    ("The course", &["part1", "part2", "part3", "verify"]),
    ("Study one fight", &["odds", "advise", "strategy", "count"]),
    (
        "Design and balance",
        &[
            "init",
            "import",
            "studio",
            "check",
            "diff",
            "sensitivity",
            "sweep",
            "balance",
            "matrix",
            "tune",
        ],
    ),
    ("Draw and export", &["tree", "report", "export"]),
    ("Set up", &["completions"]),
];

const TEMPLATE: &str = "{about}\n\n{usage-heading} {usage}\n\n{before-help}{all-args}{after-help}";

/// The command line, with the groups in place of clap's one list.
pub fn grouped() -> Command {
    let command = Cli::command();
    let list = list(&command);
    command
        .mut_subcommands(|subcommand| subcommand.hide(true))
        .override_usage("project1 [OPTIONS] <COMMAND>")
        .before_help(list)
        .help_template(TEMPLATE)
}

fn list(command: &Command) -> StyledStr {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let width = command.get_subcommands().map(|one| one.get_name().len()).max().unwrap_or(0);
    let mut list = StyledStr::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(list, "{header}{heading}:{header:#}");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
            let _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
        }
        list.push_str("\n");
    }
    list.push_str("`project1 help COMMAND` gives a command's own options, and an example.");
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group_and_has_an_example() {
        let command = Cli::command();
        let mut commands: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
        let mut listed: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.to_vec()).collect();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
        for subcommand in command.get_subcommands() {
            let example = subcommand.clone().render_help().to_string();
            assert!(example.contains(&format!("project1 {}", subcommand.get_name())), "{example}");
        }
    }
}
