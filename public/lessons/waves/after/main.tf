resource "terraform_data" "network" {}

resource "terraform_data" "database" {
  input = terraform_data.network.id
}

resource "terraform_data" "web" {
  count = 3
  input = terraform_data.database.id
}

resource "terraform_data" "logs" {}
