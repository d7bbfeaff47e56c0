//! The planscope page. It draws what the worker answers and decides nothing about a plan.

#![expect(unreachable_pub, reason = "#[component] makes each props struct public")]

mod browser;
mod changes;
mod graph;
mod imported;
mod inspector;
mod parts;
mod reactive;
mod share;
mod shell;
mod source;
mod state;
mod teach;

use leptos::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::App);
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
}
