use planscope_page_model::attach::is_needed;
use planscope_page_model::paste::Paste;
use planscope_protocol::File;

#[test]
fn only_what_a_module_reads_is_taken() {
    let paths = ["main.tf", "modules/a/init.tftpl", ".git/a.json", "examples/a/main.tf", "logo.png"];
    assert_eq!(paths.map(is_needed), [true, true, false, false, false]);
}

#[test]
fn files_pasted_into_a_remote_module_stay_in_it() {
    let paste = Paste::read("# main.tf\nlocals {}").relative_to("attached/vpc/main.tf");
    assert_eq!(paste, Paste::Files(vec![File::new("attached/vpc/main.tf", "locals {}\n")]));
}
