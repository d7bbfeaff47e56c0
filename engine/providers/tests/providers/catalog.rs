use planscope_providers::manifest::{Fit, VersionRequest, releases};
use planscope_providers::{Catalog, PackError, TypeKind};
use planscope_workspace::remote::VersionClause;

const RANDOM: &[u8] = include_bytes!("../../packs/random-3.pack");

#[test]
fn a_pack_is_asked_for_until_it_is_supplied() {
    let mut catalog = Catalog::default();
    assert_eq!(catalog.provider("registry.opentofu.org/hashicorp/random").missing_pack(), Some("random-3"));
    assert_eq!(catalog.provider("someone/random").missing_pack(), None);
    assert!(!catalog.provider("hashicorp/random").has_schemas());
    catalog.add_pack(RANDOM).unwrap();
    let provider = catalog.provider("registry.terraform.io/hashicorp/random");
    assert_eq!((provider.missing_pack(), provider.version()), (None, Some("3.9.0")));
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
fn the_manifest_lists_every_pack_with_its_version_and_each_is_small_enough_to_download() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/packs");
    assert_eq!(
        std::fs::read_dir(folder).unwrap().count(),
        releases().count() + 1,
        "one more for CloudFormation"
    );
    for release in releases() {
        let bytes = std::fs::read(format!("{folder}/{}.pack", release.pack)).unwrap();
        assert!(bytes.len() <= 350_000, "{}", release.pack);
        let pack = planscope_providers::pack::Pack::open(bytes.into()).unwrap();
        assert_eq!((&*pack.name, &*pack.version), (release.name, release.version));
    }
}

#[test]
fn the_lock_file_and_then_the_constraints_choose_the_pack() {
    use Fit::*;
    for (source, locked, constraint, version, fit) in [
        ("hashicorp/aws", "", "", "6.46.0", Whole),
        ("hashicorp/aws", "5.31.0", ">= 4.0", "5.100.0", Whole),
        ("hashicorp/aws", "5.31.0", "~> 6.0", "6.46.0", Whole),
        ("hashicorp/aws", "", "~> 4.16", "4.67.0", Whole),
        ("hashicorp/aws", "", "~> 5.31.0", "5.100.0", Whole),
        ("hashicorp/aws", "", ">= 4.0, < 5.50", "5.100.0", Whole),
        ("hashicorp/aws", "", ">= 4.0, <= 6.0.0", "6.46.0", Whole),
        ("hashicorp/aws", "", ">= 5.0, < 6.0.0", "5.100.0", Whole),
        ("hashicorp/aws", "", ">= 5.0, < 99.0", "6.46.0", Whole),
        ("hashicorp/aws", "", "5.12.0", "5.100.0", Whole),
        ("hashicorp/aws", "6.50.0", "", "6.46.0", Partial),
        ("hashicorp/aws", "", ">= 6.50", "6.46.0", Partial),
        ("hashicorp/aws", "", "~> 3.0", "4.67.0", OtherMajor),
        ("hashicorp/aws", "7.0.0", "", "6.46.0", OtherMajor),
        ("hashicorp/azurerm", "", "~> 3.0", "3.62.1", Partial),
        ("hashicorp/azurerm", "3.50.0", "~> 3.0", "3.62.1", Whole),
        ("hashicorp/google-beta", "5.10.0", "", "5.42.0", Partial),
        ("integrations/github", "", "", "5.45.0", OtherMajor),
        ("Kreuzwerker/Docker", "", "~> 3.0", "3.9.0", Whole),
    ] {
        let clauses = constraint.split(',').filter_map(VersionClause::parse).collect();
        let request = VersionRequest { locked: Some(locked.into()), clauses };
        let provider = Catalog::embedded().candidates(source, &request).remove(0);
        assert_eq!(
            (provider.version(), provider.fit()),
            (Some(version), fit),
            "{source} {locked} {constraint}"
        );
    }
}
