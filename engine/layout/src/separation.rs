//! Solves for positions on a line, under constraints of the form "`right` is at least `gap` past `left`".

#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub(crate) left: usize,
    pub(crate) right: usize,
    pub(crate) gap: f64,
}

pub(crate) struct Separation {
    before: Vec<Vec<Gap>>,
    after: Vec<Vec<Gap>>,
    /// The variables in topological order: each comes after all those that must lie to its left.
    order: Vec<usize>,
}

impl Separation {
    /// The constraints must not form a cycle.
    pub(crate) fn new(count: usize, gaps: Vec<Gap>) -> Self {
        let (mut before, mut after) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for gap in gaps {
            after[gap.left].push(gap);
        }
        for gaps in &mut after {
            gaps.sort_unstable_by(|a: &Gap, b| a.right.cmp(&b.right).then(b.gap.total_cmp(&a.gap)));
            gaps.dedup_by_key(|gap| gap.right);
            gaps.iter().for_each(|gap| before[gap.right].push(*gap));
        }
        let mut waiting: Vec<usize> = before.iter().map(Vec::len).collect();
        let mut order: Vec<usize> = (0..count).filter(|&variable| waiting[variable] == 0).collect();
        let mut next = 0;
        while let Some(&variable) = order.get(next) {
            next += 1;
            for gap in &after[variable] {
                waiting[gap.right] -= 1;
                if waiting[gap.right] == 0 {
                    order.push(gap.right);
                }
            }
        }
        Self { before, after, order }
    }

    /// The smallest position that the variable can take while the others stay where they are.
    pub(crate) fn least(&self, variable: usize, x: &[f64]) -> f64 {
        self.before[variable].iter().map(|gap| x[gap.left] + gap.gap).fold(f64::NEG_INFINITY, f64::max)
    }

    pub(crate) fn greatest(&self, variable: usize, x: &[f64]) -> f64 {
        self.after[variable].iter().map(|gap| x[gap.right] - gap.gap).fold(f64::INFINITY, f64::min)
    }

    /// Moves `x` so that it meets every constraint. Pushing variables right meets them, and so does pushing them
    /// left, and therefore so does the mean of both.
    pub(crate) fn repair(&self, x: &mut [f64]) {
        let mut pushed_right = x.to_vec();
        for &variable in &self.order {
            pushed_right[variable] = pushed_right[variable].max(self.least(variable, &pushed_right));
        }
        for &variable in self.order.iter().rev() {
            x[variable] = x[variable].min(self.greatest(variable, x));
        }
        for (left, right) in x.iter_mut().zip(pushed_right) {
            *left = f64::midpoint(*left, right);
        }
    }

    /// Finds positions near the wanted ones that meet every constraint. Variables that collide join into a rigid
    /// group at their weighted mean, as in the first phase of Dwyer's separation solver.
    pub(crate) fn project(&self, wanted: &[f64], weight: &[f64]) -> Vec<f64> {
        let mut groups = Groups::new(self, wanted, weight);
        for &variable in &self.order {
            while let Some(gap) = groups.worst_collision(groups.of[variable]) {
                groups.join(gap);
            }
        }
        let mut x: Vec<f64> = (0..wanted.len()).map(|variable| groups.position(variable)).collect();
        self.repair(&mut x);
        x
    }
}

struct Groups {
    of: Vec<usize>,
    offset: Vec<f64>,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    members: Vec<usize>,
    before: Vec<Gap>,
    /// The group's position times its weight.
    moment: f64,
    weight: f64,
}

impl Groups {
    fn new(separation: &Separation, wanted: &[f64], weight: &[f64]) -> Self {
        let group = |variable: usize| Group {
            members: vec![variable],
            before: separation.before[variable].clone(),
            moment: wanted[variable] * weight[variable],
            weight: weight[variable],
        };
        let count = wanted.len();
        Self { of: (0..count).collect(), offset: vec![0.0; count], groups: (0..count).map(group).collect() }
    }

    fn position(&self, variable: usize) -> f64 {
        let group = &self.groups[self.of[variable]];
        group.moment / group.weight + self.offset[variable]
    }

    fn worst_collision(&mut self, group: usize) -> Option<Gap> {
        self.groups[group].before.retain(|gap| self.of[gap.left] != group);
        let overlap = |gap: &Gap| self.position(gap.left) + gap.gap - self.position(gap.right);
        let overlaps = self.groups[group].before.iter().map(|gap| (overlap(gap), gap));
        overlaps.filter(|(overlap, _)| *overlap > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, gap)| *gap)
    }

    fn join(&mut self, gap: Gap) {
        let (mut kept, mut moved) = (self.of[gap.left], self.of[gap.right]);
        let mut shift = self.offset[gap.left] + gap.gap - self.offset[gap.right];
        if self.groups[kept].members.len() < self.groups[moved].members.len() {
            (kept, moved, shift) = (moved, kept, -shift);
        }
        let moved = std::mem::take(&mut self.groups[moved]);
        for &member in &moved.members {
            self.of[member] = kept;
            self.offset[member] += shift;
        }
        let kept = &mut self.groups[kept];
        kept.moment += moved.moment - shift * moved.weight;
        kept.weight += moved.weight;
        kept.members.extend(moved.members);
        kept.before.extend(moved.before);
    }
}
