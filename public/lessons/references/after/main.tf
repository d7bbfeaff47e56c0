# terraform_data is a practice resource. It stores
# its input, gets an id, and needs no cloud account.

resource "terraform_data" "server" {
  input = terraform_data.subnet.id
}

resource "terraform_data" "network" {
  input = "10.0.0.0/16"
}

resource "terraform_data" "subnet" {
  input = terraform_data.network.id
}

resource "terraform_data" "dns_record" {
  input = "www"
}
