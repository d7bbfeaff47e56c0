/** Configurations of any size that need no provider. Editing `var.revision` replaces a fifth of each. */

export type Files = Record<string, string>;

export const SHAPES = { services, flat, chain, fan } satisfies Record<string, (instances: number) => Files>;
export type Shape = keyof typeof SHAPES;

/** One side of a workload. The two sides differ only in `revision`. */
export function configuration(shape: Shape, instances: number, revision: number): Files {
  return { ...SHAPES[shape](instances), "variables.tf": `variable "revision" { default = ${revision} }\n` };
}

/** A module of 20 instances under `for_each`, with functions, `create_before_destroy` and a check. */
function services(instances: number): Files {
  const count = Math.floor(instances / 20);
  return {
    "main.tf": `locals {
  # range() stops at 1,024 numbers.
  numbers = [for pair in setproduct(range(${Math.ceil(count / 10)}), range(10)) : pair[0] * 10 + pair[1]]
}

resource "terraform_data" "network" {}

module "service" {
  source     = "./service"
  for_each   = { for number in local.numbers : "s\${number}" => number if number < ${count} }
  label      = each.key
  number     = each.value
  network_id = terraform_data.network.id
  revision   = each.value % 5 > 0 ? 1 : var.revision
}

check "endpoints" {
  assert {
    condition     = !contains([for each in module.service : each.endpoint], "")
    error_message = "A service has no endpoint."
  }
}
`,
    "service/main.tf": `variable "label" { type = string }
variable "number" { type = number }
variable "network_id" { type = string }
variable "revision" { type = number }

locals {
  ranges = { for offset, zone in ["a", "b", "c"] : zone => cidrsubnet("10.0.0.0/8", 16, 3 * var.number + offset) }
  tags   = merge({ for zone, range in local.ranges : "range-\${zone}" => range }, { owner = var.label })
}

resource "terraform_data" "subnet" {
  for_each = local.ranges
  input    = { network_id = var.network_id, range = each.value, tags = local.tags }
}

resource "terraform_data" "server" {
  count            = 16
  input            = upper(format("%s-%03d", var.label, count.index))
  triggers_replace = [element(values(terraform_data.subnet), count.index).id, var.revision]

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "balancer" {
  input = jsonencode(sort(terraform_data.server[*].id))
}

output "endpoint" { value = terraform_data.balancer.id }
`,
  };
}

/** A block for each instance. Each refers to up to three earlier ones, favouring the first blocks. */
function flat(instances: number): Files {
  // The Lehmer generator MINSTD, so that every run gets the same graph.
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  return blocks(instances, (index) =>
    Array.from({ length: 1 + Math.floor(3 * random()) }, () => Math.floor(index * random() ** 2)),
  );
}

/** A block for each instance, which refers to the one before it. */
function chain(instances: number): Files {
  return blocks(instances, (index) => [index - 1]);
}

/** Two counted blocks. The second refers to the first by index. */
function fan(instances: number): Files {
  const count = Math.floor(instances / 2);
  return {
    "main.tf": `resource "terraform_data" "disk" {
  count            = ${count}
  triggers_replace = count.index % 5 > 0 ? 1 : var.revision
}

resource "terraform_data" "server" {
  count = ${count}
  input = terraform_data.disk[count.index].id
}
`,
  };
}

function blocks(instances: number, parentsOf: (index: number) => number[]): Files {
  const texts = Array.from({ length: instances }, (_, index) => {
    const parents = index === 0 ? [] : [...new Set(parentsOf(index))].sort((a, b) => a - b);
    return `resource "terraform_data" "r${index}" {
  input            = [${parents.map((parent) => `terraform_data.r${parent}.id`).join(", ")}]
  triggers_replace = ${index % 5 > 0 ? "1" : "var.revision"}
}
`;
  });
  return { "main.tf": texts.join("\n") };
}
