use planscope_providers::{Catalog, PackError, TypeKind};

const RANDOM: &[u8] = include_bytes!("../../packs/random.pack");

#[test]
fn a_pack_is_asked_for_until_it_is_supplied() {
    let mut catalog = Catalog::default();
    assert_eq!(catalog.missing_pack("registry.opentofu.org/hashicorp/random"), Some("random"));
    assert_eq!(catalog.missing_pack("someone/random"), None);
    assert!(!catalog.provider("hashicorp/random").has_schemas());
    catalog.add_pack(RANDOM).unwrap();
    assert_eq!(catalog.missing_pack("hashicorp/random"), None);
    let provider = catalog.provider("registry.terraform.io/hashicorp/random");
    assert_eq!(provider.version(), Some("3.9.0"));
    assert!(provider.resource_type(TypeKind::Resource, "random_colour").is_none());
}

#[test]
fn a_damaged_pack_is_refused() {
    for length in 0..RANDOM.len() {
        assert_eq!(Catalog::default().add_pack(&RANDOM[..length]), Err(PackError));
    }
    assert_eq!(Catalog::default().add_pack(&b"<!doctype html>"[..]), Err(PackError));
}

#[test]
fn every_pack_is_known_to_the_catalog_and_small_enough_to_download() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/packs")).unwrap().map(Result::unwrap)
    {
        let name = file.file_name().to_string_lossy().replace(".pack", "");
        let is_provider = name != "cloudformation";
        assert_eq!(Catalog::embedded().provider(&name).config_schema().is_some(), is_provider, "{name}");
        assert!(file.metadata().unwrap().len() <= 350_000, "{name}");
    }
}
