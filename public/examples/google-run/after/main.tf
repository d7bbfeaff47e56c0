# A release that swaps one topic for another
# and moves the bucket to Europe.

provider "google" {
  project = "shop-prod"
  region  = "europe-west1"
}

locals {
  topics = toset(["orders", "refunds"])
}

resource "google_service_account" "api" {
  account_id = "shop-api"
}

resource "google_pubsub_topic" "events" {
  for_each = local.topics
  name     = each.key
}

resource "google_pubsub_topic_iam_member" "api" {
  for_each = google_pubsub_topic.events

  topic  = each.value.id
  role   = "roles/pubsub.publisher"
  member = "serviceAccount:${google_service_account.api.email}"
}

resource "google_storage_bucket" "uploads" {
  name     = "shop-uploads"
  location = "EU"
}

resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "europe-west1"

  template {
    service_account = google_service_account.api.email

    containers {
      image = "shop/api:1.5.0"

      env {
        name  = "BUCKET"
        value = google_storage_bucket.uploads.url
      }
    }
  }

  depends_on = [google_pubsub_topic_iam_member.api]
}
