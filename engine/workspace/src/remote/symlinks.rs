use std::collections::{BTreeMap, BTreeSet};

use crate::path::{join_path, split_path};

/// How many links in a row are followed. A link to a folder above itself would go on for ever.
const MAX_HOPS: usize = 4;

/// The further paths that a package's symbolic links give its files, each with the real file's path. `links` has the
/// target of each link. One that leads out of the package gives nothing. `None` if there are over `most` such paths.
pub fn linked_files(
    files: &BTreeSet<String>,
    links: &BTreeMap<String, String>,
    most: usize,
) -> Option<BTreeMap<String, String>> {
    let mut all: BTreeMap<String, String> = files.iter().map(|path| (path.clone(), path.clone())).collect();
    for _ in 0..MAX_HOPS {
        let count = all.len();
        for (link, target) in links {
            let target = join_path(split_path(link).0, target);
            let folder = format!("{target}/");
            let inside = all.range(folder.clone()..).take_while(|(path, _)| path.starts_with(&folder));
            let found = all.get_key_value(&target).into_iter().chain(inside);
            let found: Vec<_> = found
                .map(|(path, real)| (format!("{link}{}", &path[target.len()..]), real.clone()))
                .collect();
            all.extend(found);
            if all.len() - files.len() > most {
                return None;
            }
        }
        if all.len() == count {
            break;
        }
    }
    all.retain(|path, _| !files.contains(path));
    Some(all)
}
