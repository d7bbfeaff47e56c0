resource "terraform_data" "subnet" {}

resource "terraform_data" "firewall" {
  input = terraform_data.subnet.id
}

output "subnet_id" {
  value = terraform_data.subnet.id
}
