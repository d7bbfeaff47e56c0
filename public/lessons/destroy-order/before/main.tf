resource "terraform_data" "network" {}

resource "terraform_data" "subnet" {
  input = terraform_data.network.id
}

resource "terraform_data" "server" {
  input = terraform_data.subnet.id
}

resource "terraform_data" "logs" {}
