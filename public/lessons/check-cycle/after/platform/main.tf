resource "terraform_data" "cluster" {}

module "monitor" {
  source = "../monitor"
}

output "cluster_id" {
  value = terraform_data.cluster.id
}
