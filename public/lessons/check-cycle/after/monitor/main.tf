check "health" {
  data "http" "site" {
    url = "https://platform.example/health"
  }

  assert {
    condition     = data.http.site.status_code == 200
    error_message = "The platform is down."
  }
}
