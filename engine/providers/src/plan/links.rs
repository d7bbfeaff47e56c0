//! Compares the forms in which Google's API and its users name one object: a name, an id and a self link.

use itertools::Itertools;

pub(super) fn last_segment(link: &str) -> &str {
    link.rsplit('/').next().unwrap_or(link)
}

/// The part of a self link from `projects/` on, which is the object's id.
fn relative(link: &str) -> Option<&str> {
    link.find("projects/").map(|start| &link[start..])
}

pub(super) fn have_one_id(stored: &str, written: &str) -> bool {
    relative(stored).is_some_and(|id| Some(id) == relative(written))
}

/// Whether the links differ only in that the stored one gives the project by its number.
pub(super) fn differ_by_project_number(stored: &str, written: &str) -> bool {
    let parts = |link| relative(link)?.splitn(3, '/').skip(1).chain([""]).next_tuple::<(_, _)>();
    parts(stored).zip(parts(written)).is_some_and(|((number, stored), (_, written))| {
        stored == written && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether `written` names the stored image, or a family that the image may belong to. It may be a link, or one of
/// the short forms `[PROJECT/]NAME` and `[global/images/]family/NAME`.
pub(super) fn names_image(stored: &str, written: &str) -> bool {
    let Some(id) = relative(stored) else { return false };
    let (project, image) = (id.split('/').nth(1).unwrap_or_default(), last_segment(id));
    let segments: Vec<_> = relative(written).unwrap_or(written).split('/').collect();
    let is_its_project = match segments[..] {
        ["projects", named, ..] => named == project,
        [_] | ["global" | "family", ..] => true,
        // A public project may be shortened, as `debian-cloud` is to `debian`.
        [named, ..] => {
            named == project || project.strip_prefix(named).is_some_and(|it| it.ends_with("-cloud"))
        }
        [] => false,
    };
    let (name, may_be_family) =
        (last_segment(written), !written.contains("images/") || written.contains("family/"));
    is_its_project && (name == image || may_be_family && is_of_family(image, name))
}

/// An image's name is mostly its family's with a code name and a date. Some families have words that their images
/// leave out, as in `ubuntu-2204-lts` and `cos-stable`, and some images have more words in between.
fn is_of_family(image: &str, family: &str) -> bool {
    let has_arm = |name: &str| name.split('-').any(|word| word == "arm64");
    let mut words = image.split('-');
    let mut required = family.split('-').filter(|word| !matches!(*word, "lts" | "arm64" | "amd64"));
    image.contains(family) || has_arm(image) == has_arm(family) && required.all(|word| words.contains(&word))
}

/// Whether two written forms name one image or family, as `debian-cloud/debian-12` and its link do.
pub(super) fn are_one_family(a: &str, b: &str) -> bool {
    let project = |text| match relative(text).unwrap_or(text).split('/').collect_vec()[..] {
        ["projects", project, ..] | [project, _] if project != "family" => Some(project),
        _ => None,
    };
    last_segment(a) == last_segment(b) && project(a) == project(b)
}

/// The last part of an OAuth scope's URL. `gcloud` has short names for the common ones.
pub(super) fn scope_name(scope: &str) -> &str {
    match scope {
        "compute-ro" => "compute.readonly",
        "compute-rw" => "compute",
        "logging-write" => "logging.write",
        "monitoring-write" => "monitoring.write",
        "service-control" => "servicecontrol",
        "service-management" => "service.management.readonly",
        "storage-full" => "devstorage.full_control",
        "storage-ro" => "devstorage.read_only",
        "storage-rw" => "devstorage.read_write",
        "userinfo-email" => "userinfo.email",
        _ => scope.strip_prefix("https://www.googleapis.com/auth/").unwrap_or(scope),
    }
}
