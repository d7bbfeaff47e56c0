resource "terraform_data" "network" {}

resource "terraform_data" "server" {
  input = terraform_data.network.id
}

check "health" {
  data "http" "site" {
    url = "https://shop.example/health"
  }

  assert {
    condition     = data.http.site.status_code == 200
    error_message = "The shop is down."
  }
}

# Before has an "old_server", which is now destroyed.
