//! Finds one type for several values, and decides which types convert to which.

use itertools::Itertools;

use crate::Type;

/// The type that values of all of `types` convert to, if there is one.
pub fn unify(types: &[Type]) -> Option<Type> {
    let first = types.first()?;
    if types.iter().all(|ty| ty == first) {
        return Some(first.clone());
    }
    let types: Vec<Type> = types.iter().unique().cloned().collect();
    let decided = || types.iter().filter(|ty| **ty != Type::Dynamic);
    let model = decided().next()?;
    if !model.is_primitive() && decided().all(|ty| ty.keyword() == model.keyword()) {
        return if types.contains(&Type::Dynamic) { Some(Type::Dynamic) } else { unify_one_kind(&types) };
    }
    let are_lists = decided().all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_)));
    let collected = (are_lists || decided().all(Type::is_mapping)).then(|| unify_as_collections(&types));
    collected.flatten().or_else(|| most_general(types))
}

/// Unifies types that are all of one kind: all lists, all sets, all maps, all tuples or all objects.
fn unify_one_kind(types: &[Type]) -> Option<Type> {
    let first = types.first()?;
    if !types.iter().all(|ty| ty.has_shape_of(first)) {
        return collection_of_parts(types);
    }
    let rows: Vec<Vec<Type>> = types.iter().map(Type::children).collect();
    let column = |index| unify(&rows.iter().filter_map(|row| row.get(index).cloned()).collect::<Vec<_>>());
    let parts = (0..rows.first()?.len()).map(column).collect::<Option<Vec<Type>>>()?;
    let unified = match first {
        Type::Tuple(_) => Type::tuple(parts),
        Type::Object(object) => Type::object(object.attributes.keys().cloned().zip(parts)),
        _ => first.with_element(parts.into_iter().next()?),
    };
    accepted_by_all(unified, types).or_else(|| collection_of_parts(types))
}

/// Unifies tuples as a list, or objects as a map, with an element type that suits all of their parts.
fn collection_of_parts(types: &[Type]) -> Option<Type> {
    let element = unify(&types.iter().flat_map(Type::children).collect::<Vec<_>>())?;
    let collection = if types.first()?.is_mapping() { Type::map(element) } else { Type::list(element) };
    accepted_by_all(collection, types)
}

/// Unifies a mix of lists and tuples, or of maps and objects.
fn unify_as_collections(types: &[Type]) -> Option<Type> {
    let (structures, mut collections): (Vec<Type>, Vec<Type>) =
        types.iter().cloned().partition(|ty| matches!(ty, Type::Tuple(_) | Type::Object(_)));
    collections.push(collection_of_parts(&structures)?);
    unify(&collections).filter(|ty| ty.element().is_some())
}

fn most_general(mut types: Vec<Type>) -> Option<Type> {
    types.sort_by_cached_key(generality);
    types.iter().find_map(|candidate| accepted_by_all(candidate.clone(), &types))
}

/// A sort key that puts first the types that lose the least in a conversion.
fn generality(ty: &Type) -> Vec<u8> {
    let rank = match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Tuple(_) | Type::Object(_) => 1,
        Type::Set(_) => 2,
        Type::Dynamic => 3,
    };
    [rank].into_iter().chain(ty.children().iter().flat_map(generality)).collect()
}

fn accepted_by_all(target: Type, types: &[Type]) -> Option<Type> {
    types.iter().all(|ty| converts(ty, &target)).then_some(target)
}

/// Whether some values of type `from` convert to `to`.
pub(crate) fn converts(from: &Type, to: &Type) -> bool {
    match (from, to) {
        _ if from == to => true,
        (_, Type::Dynamic) | (Type::Bool | Type::Number, Type::String) => true,
        (Type::Dynamic, _) | (Type::String, Type::Bool | Type::Number) => true,

        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to))
        | (Type::Map(from), Type::Map(to)) => converts(from, to),
        (Type::Tuple(from), Type::Tuple(to)) => {
            from.len() == to.len() && from.iter().zip(to.iter()).all(|(from, to)| converts(from, to))
        }
        (Type::Tuple(_), Type::List(element) | Type::Set(element))
        | (Type::Object(_), Type::Map(element)) => {
            let parts = from.children();
            element_type_for(&parts, to, element)
                .is_some_and(|element| parts.iter().all(|part| converts(part, &element)))
        }
        (Type::Object(from), Type::Object(to)) => to.attributes.iter().all(|(name, to_type)| {
            from.attributes.get(name).map_or(to.optional.contains(name), |from| converts(from, to_type))
        }),
        (Type::Map(from), Type::Object(to)) => {
            to.attributes.iter().all(|(name, to_type)| to.optional.contains(name) || converts(from, to_type))
        }
        _ => false,
    }
}

/// The element type that the `parts` of a tuple or object take when it is converted to `collection`.
pub(crate) fn element_type_for(parts: &[Type], collection: &Type, element: &Type) -> Option<Type> {
    if *element != Type::Dynamic || parts.is_empty() {
        return Some(element.clone());
    }
    // A list or set may keep the element type `any` only if none of its elements has a type.
    let is_decided = |ty: &Type| *ty != Type::Dynamic;
    unify(parts).filter(|ty| is_decided(ty) || collection.is_mapping() || !parts.iter().any(is_decided))
}
