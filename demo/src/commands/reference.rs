//! `npcraft reference`: the flags and the settings as Markdown, from their definitions. Its output is
//! `docs/reference.md`.

use anyhow::Result;
use clap::{Arg, Command};
use toml::{Table, Value};

use crate::console::print_line;
use crate::runner::{Field, Registration, Setup};
use crate::scenes;

const INTRODUCTION: &str = "# Flags and settings

`npcraft reference` prints this page from the program's own definitions. [cli.md](cli.md) has examples and outputs,
[scenes.md](scenes.md) describes the scenes, and [files.md](files.md) the files.";

pub fn execute(program: &Command) -> Result<()> {
    let mut sections = vec![INTRODUCTION.to_owned(), index(program), "## Commands".to_owned()];
    let mut groups = Vec::new();
    for command in program.get_subcommands() {
        describe_command("npcraft", command, &mut sections, &mut groups);
    }
    sections.extend(groups);
    sections.push(
        "## Scenes\n\nGive a setting with `--set KEY=VALUE`, or in the TOML file of `--config`."
            .into(),
    );
    for scene in scenes::ALL {
        sections.push(describe_scene(scene)?);
    }
    print_line(&sections.join("\n\n")).map(drop)
}

/// Links to each command, or to its first subcommand, and to each scene.
fn index(program: &Command) -> String {
    let commands = program.get_subcommands().map(|command| {
        let (name, first) = (command.get_name(), command.get_subcommands().next());
        let suffix = first.map(|first| format!("-{}", first.get_name())).unwrap_or_default();
        format!("[`{name}`](#npcraft-{name}{suffix})")
    });
    let scenes = scenes::ALL.iter().map(|scene| format!("[`{0}`](#{0})", scene.about.name));
    let [commands, scenes] =
        [Vec::from_iter(commands), Vec::from_iter(scenes)].map(|links| links.join(", "));
    format!("- **Commands:** {commands}\n- **Scenes:** {scenes}")
}

/// Adds a section for the command, or one for each of its subcommands. Flags under a heading of their
/// own may be shared by several commands, so they are added to `groups`, once.
fn describe_command(
    parent: &str,
    command: &Command,
    sections: &mut Vec<String>,
    groups: &mut Vec<String>,
) {
    let name = format!("{parent} {}", command.get_name());
    if command.has_subcommands() {
        return command
            .get_subcommands()
            .for_each(|sub| describe_command(&name, sub, sections, groups));
    }
    let under = |heading| {
        let arguments = command.get_arguments().filter(move |it| it.get_help_heading() == heading);
        table(["flag", "meaning"], arguments.map(describe_argument))
    };
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    let mut section = format!("### `{name}`\n\n{about}.{}", under(None));
    let mut headings: Vec<&str> =
        command.get_arguments().filter_map(Arg::get_help_heading).collect();
    headings.dedup();
    for heading in headings {
        let anchor = heading.to_lowercase().replace(' ', "-");
        section += &format!("\n\nIt also takes the flags of [{heading}](#{anchor}).");
        let group = format!("### {heading}{}", under(Some(heading)));
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    sections.push(section);
}

fn describe_argument(argument: &Arg) -> [String; 2] {
    let takes_value = argument.get_action().takes_values();
    let value_name = argument.get_value_names().and_then(|names| names.first());
    let value_name = value_name.filter(|_| takes_value).map(ToString::to_string);
    let flag = argument.get_long().map(|long| format!("--{long}"));
    let usage = Vec::from_iter(flag.into_iter().chain(value_name)).join(" ");

    let help = argument.get_long_help().or(argument.get_help());
    let mut meaning = help.map(ToString::to_string).unwrap_or_default();
    let values = argument.get_possible_values();
    if takes_value && !values.is_empty() {
        let (text, default) = meaning.split_at(meaning.find(" [default").unwrap_or(meaning.len()));
        let names = code_list(values.iter().map(|value| value.get_name()));
        meaning = format!("{text}. One of {names}{default}");
    }
    if let (true, [default]) =
        (takes_value && !argument.is_hide_default_value_set(), argument.get_default_values())
    {
        meaning += &format!(" [default: {}]", default.to_string_lossy());
    }
    [format!("`{usage}`"), meaning]
}

fn describe_scene(scene: &Registration) -> Result<String> {
    let defaults: Table = (scene.config)(&Setup::default())?.parse()?;
    let rows = (scene.fields)().into_iter().map(|Field { key, meaning, range }| {
        let default = match defaults.get(key) {
            None => "none".to_owned(),
            Some(Value::Table(_)) => "see `--print-config`".to_owned(),
            Some(Value::Array(items)) if items.iter().any(Value::is_table) => {
                "see `--print-config`".to_owned()
            }
            Some(value) => format!("`{value}`"),
        };
        let range = range.map(|ends| ends.join(" to ")).unwrap_or_default();
        [format!("`{key}`"), default, range, meaning.to_owned()]
    });
    let (name, layers) = (scene.about.name, code_list(scene.about.layers.iter().copied()));
    let settings = table(["setting", "default", "range", "meaning"], rows);
    Ok(format!(
        "### `{name}`\n\n[{}](scenes.md#{name}). Layers: {layers}.{settings}",
        scene.about.title
    ))
}

fn code_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.map(|name| format!("`{name}`"))).join(", ")
}

/// A table after a blank line, or nothing if there are no rows.
fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let cell = |text: String| Vec::from_iter(text.split_whitespace()).join(" ").replace('|', "\\|");
    let rows: String = rows.map(|row| format!("\n| {} |", row.map(cell).join(" | "))).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("\n\n| {} |\n|{}{rows}", header.join(" | "), "---|".repeat(N))
}
