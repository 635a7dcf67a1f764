//! The report's tables of nodes, and of what has changed.

use ai_debug::internal::{BrainStats, Change, Comparison, NodeStats};

use super::markup::{Markup, html};
use super::prose;
use crate::output::counted;
use crate::stats::{difference_text, edit_text, percent, seconds, stops, verdict};

pub fn changes(page: &mut Markup, comparison: &Comparison) {
    let class = if comparison.changes.is_empty() { "good" } else { "bad" };
    html!(page, "<h2 id=\"changes\" class=\"part {}\">{}</h2>\n", class, verdict(comparison));
    change_table(page, &comparison.changes);
    if !comparison.doubts.is_empty() {
        html!(page, "<h3>Too few runs to tell</h3>\n");
        change_table(page, &comparison.doubts);
    }
    if !comparison.edits.is_empty() {
        html!(page, "<h3>Edited</h3>\n<table class=\"changes\">\n");
        for edit in &comparison.edits {
            html!(page, "<tr><td>{}<td><code>{}</code><td colspan=\"2\">", edit.brain, edit.path);
            prose(page, &edit_text(edit));
            html!(page, "\n");
        }
        html!(page, "</table>\n");
    }
}

fn change_table(page: &mut Markup, changes: &[Change]) {
    if changes.is_empty() {
        return;
    }
    html!(
        page,
        "<table class=\"changes\">\n<tr><th>Brain<th>Node<th>Runs<th>What differs from the good logs\n"
    );
    for Change { brain, path, runs, good_runs, differences, followers, .. } in changes {
        html!(page, "<tr><td>{}<td><code>{}</code><td>{}, from {}<td>", brain, path, runs, good_runs);
        for difference in differences {
            prose(page, &difference_text(difference));
            html!(page, "<br>");
        }
        if !followers.is_empty() {
            let count = counted(followers.len(), "more node");
            html!(
                page,
                "<details class=\"quiet\"><summary>and {} with it</summary>{}</details>",
                count,
                followers.join(", ")
            );
        }
        html!(page, "\n");
    }
    html!(page, "</table>\n");
}

pub fn nodes(page: &mut Markup, brains: &[BrainStats]) {
    html!(page, "<h2 id=\"nodes\" class=\"part\">Nodes</h2>\n");
    for BrainStats { name, agents, nodes, .. } in brains {
        let never_ran = nodes.iter().filter(|node| !node.has_run()).count();
        let (agents, count) = (counted(*agents as usize, "agent"), counted(nodes.len(), "node"));
        html!(
            page,
            "<details open>\n<summary><b>{}</b> {}, {}, of which {} never ran</summary>\n",
            name,
            agents,
            count,
            never_ran
        );
        html!(
            page,
            "<table class=\"nodes\">\n<tr><th>Node<th>Runs<th>Success<th>Failure<th>Stopped<th>Unfinished<th>Mean<th>Longest<th>Time\n"
        );
        nodes.iter().for_each(|node| row(page, node));
        html!(page, "</table>\n</details>\n");
    }
}

fn row(page: &mut Markup, node: &NodeStats) {
    html!(page, "<tr><td style=\"--depth:{}\" title=\"{}\">{}", node.depth, node.path, node.label);
    if !node.has_run() {
        return html!(page, "<td colspan=\"8\" class=\"never\">never ran\n");
    } else if node.kind == "goal" {
        return html!(page, "<td>{}<td colspan=\"7\">\n", node.runs);
    }
    let [succeeded, failed, unfinished] = [node.succeeded, node.failed, node.unfinished]
        .map(|count| if count > 0 { count.to_string() } else { String::new() });
    html!(page, "<td>{}", node.runs);
    if node.begun_earlier > 0 {
        html!(page, " <span class=\"quiet\">and {} begun earlier</span>", node.begun_earlier);
    }
    html!(page, "<td>{}", succeeded);
    if node.undelivered > 0 {
        html!(page, " <span class=\"quiet\">of which {} undelivered</span>", node.undelivered);
    }
    html!(page, "<td>{}<td>{}<td>{}", failed, stops(node), unfinished);
    let mean = node.mean_seconds.map(seconds).unwrap_or_default();
    html!(page, "<td>{}<td>{}<td>{}\n", mean, seconds(node.longest_seconds), percent(node.time_share));
}
